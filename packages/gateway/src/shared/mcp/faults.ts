import { FaultError } from '../../core/util/errors.ts';
import { toolUnreachable } from '../../core/tools/faults.ts';

/** For a call that is known not to have reached the server. */
export const unreachable = (cause?: unknown): FaultError => new FaultError(toolUnreachable, { cause });

/** Another user holds a server that takes one call at a time. The call was not sent. */
export class Occupied extends Error {}

/** For a call whose answer was lost. The pipeline repeats a read, and gives a write an unknown outcome. */
export const cutOff = (cause?: unknown): Error =>
  Object.assign(new Error('The connection ended during the call.', { cause }), { code: 'ECONNRESET' });
