import type { Extension } from '../../core/extension.ts';
import { byToolName, described } from '../../core/config/declared.ts';
import { fields } from '../../core/config/fields.ts';
import type { Declared } from '../../core/config/types.ts';
import { undoByTool, type UndoByTool } from '../../shared/tools/config.ts';

export type PageTool = Omit<Declared, 'undo' | 'batch' | 'retries' | 'idempotent'> & {
  /** Its `tool` is one of the page's functions, which need not be in `pageTools`. */
  undo?: UndoByTool;
};

declare module '../../core/config/types.ts' {
  interface Agent {
    /** Tools that the host page may run, through the widget's `tools`. */
    pageTools?: Record<string, PageTool>;
  }
}

/** Tools that run in the user's page. */
export const page: Extension = {
  config: { agent: { pageTools: byToolName(fields({ ...described, undo: undoByTool })) } },
  tools: () => import('./tools.ts'),
};
