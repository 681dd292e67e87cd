import { channel } from 'node:diagnostics_channel';

/** How far the reading of a source of knowledge is. Without counts, it has ended. */
export interface ReadingProgress {
  source: string;
  done?: number;
  total?: number;
}

/** Too frequent for the log. The command line draws a bar from it. */
export const readings = channel('agent-run:reading');
