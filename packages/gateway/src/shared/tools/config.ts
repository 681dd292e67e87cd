// What the config can say of tools that are described somewhere else: by an MCP server, or an API's document.
import { z } from 'zod';
import { declared } from '../../core/config/declared.ts';
import { fields, fn, named } from '../../core/config/fields.ts';

export const names = z.array(z.string()).optional();

export const pickedFields = z
  .array(z.string().regex(/^[^.]+(\.[^.]+)*$/, 'must be a field, such as "title" or "user.name"'))
  .min(1)
  .optional();

/** What every undo has, however it is carried out. */
export const undoFields = {
  kind: z.enum(['restore', 'compensate']),
  label: z.union([z.string(), fn]).optional(),
  input: fn.optional(),
};

export interface UndoSettings<Done = { input: any; output: any }> {
  /** `restore` puts things back as they were. `compensate` makes a second change that offsets the first. */
  kind: 'restore' | 'compensate';
  /** What the undo will do, which is shown first. A string may name fields of the input and the output. */
  label?: string | ((done: { input: any; output: any }) => string);
  /**
   * Gives the undo's own input from `{ input, output }`. For HTTP and OpenAPI, `before` is the preview's reply
   * just before the change.
   */
  input?(done: Done): unknown;
}

export const toolSettings = <Shape extends z.core.$ZodShape>(more: Shape) =>
  fields({ ...declared, description: declared.description.optional(), pick: pickedFields, ...more }).refine(
    ({ approver, approval }: { approver?: unknown; approval?: unknown }) => !approver || approval !== 'never',
    { path: ['approver'], error: 'nobody is asked while approval is "never". Remove one of the two' },
  );

/** Such a name starts those of its tools. */
export const bySourceName = <Value extends z.ZodType>(value: Value) =>
  named(
    /^(?!bridge$)(?=.{1,24}$)[A-Za-z][A-Za-z\d-]*(_[A-Za-z\d-]+)*$/,
    'needs another name: up to 24 letters, digits, "-" and single "_", starting with a letter, and not "bridge"',
    value,
  );

/** An undo that is a call of another tool of the same kind, by default with the same input. */
export const undoByTool = fields({ ...undoFields, tool: z.string().min(1) }).optional();
export type UndoByTool = UndoSettings & {
  /** The tool that undoes it. Without an `input` function, it gets the same input. */
  tool: string;
};
