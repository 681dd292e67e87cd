import { within } from '../util/deadline.ts';
import { FaultError } from '../util/errors.ts';
import type { ExtensionLookup } from './context.ts';
import { notAllowed } from './faults.ts';
import { admit } from './schema.ts';
import type { ReadyTool } from './tool.ts';

export type Caller = Pick<ExtensionLookup, 'user' | 'limits'> & { signal?: AbortSignal };

/** A call that this user may make now. */
export interface Authorised {
  tool: ReadyTool;
  /** As it is shown and stored. */
  input: unknown;
  /** As the tool takes it. */
  value: unknown;
}

/** An input that the tool's schema refuses. Of a stored call, that means that the config has changed. */
export class SchemaError extends FaultError {
  readonly problem: string;

  constructor(problem: string) {
    super({
      kind: 'invalid_input',
      code: 'tool_changed',
      message: 'The tool no longer accepts this input. Ask again.',
    });
    this.problem = problem;
  }
}

/** Holds an input to the tool's schema and its `allow`. Every call, edit, row and undo passes here. */
export function authorise(
  tool: ReadyTool,
  given: unknown,
  { user, limits, signal }: Caller,
): Promise<Authorised> {
  return within(limits.toolMs, signal, async () => {
    const admitted = await admit(tool.schema, structuredClone(given));
    if ('problem' in admitted) throw new SchemaError(admitted.problem);
    // Copied first, since `allow` and the tool could change their argument.
    const input = structuredClone(admitted.input);
    const { definition } = tool;
    if (definition.allow && !(await definition.allow(user, admitted.value))) throw new FaultError(notAllowed);
    return { tool, input, value: admitted.value };
  });
}
