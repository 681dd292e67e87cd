import { FaultError } from '../../errors.ts';

/** For a call that is known not to have reached the server. */
export const unreachable = (cause?: unknown): FaultError =>
  new FaultError(
    { kind: 'network', code: 'tool_unreachable', message: 'The tool could not reach its service.' },
    { cause },
  );

export const busy = (): FaultError =>
  new FaultError({
    kind: 'network',
    code: 'tool_gone',
    message: 'The tool is not available now. Try again in a moment.',
  });

/** For a call whose answer was lost. The pipeline repeats a read, and gives a write an unknown outcome. */
export const cutOff = (cause?: unknown): Error =>
  Object.assign(new Error('The connection ended during the call.', { cause }), { code: 'ECONNRESET' });
