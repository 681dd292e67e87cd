import type { LookupContext, Tool } from '../../core/config/types.ts';
import type { UndoByTool } from './config.ts';

export const undoThrough = (
  undo: UndoByTool | undefined,
  run: (call: { tool: string; input: any }, context: LookupContext) => unknown,
): Tool['undo'] =>
  undo && {
    kind: undo.kind,
    label: undo.label,
    run: ({ input, output }, context) =>
      run({ tool: undo.tool, input: undo.input ? undo.input({ input, output }) : input }, context),
  };
