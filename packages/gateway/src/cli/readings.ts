import { stderrLog, type Log } from '../core/util/log.ts';
import { readings, type ReadingProgress } from '../shared/readings.ts';
import { plain } from './plain.ts';
import { progressBar } from './progress.ts';

/** At a terminal, shows the reading of knowledge as a bar and in sentences. Elsewhere the log has it. */
export function showReadings(own?: Log): Log | undefined {
  if (own || !process.stderr.isTTY) return own;
  const bar = progressBar('Reading');
  readings.subscribe((message) => {
    const { done = 0, total } = message as ReadingProgress;
    bar.clear();
    if (total) bar.show(done, total, `${done} of ${total} addresses`);
  });
  return (level, message, fields = {}) => {
    bar.clear();
    const { source, pages, done, error } = fields;
    if (typeof source !== 'string' || error) return stderrLog(level, message, fields);
    const count = typeof pages === 'number' ? ` Pages to answer from: ${pages}.` : '';
    if (done === undefined) console.error(plain(`${source}: ${message}${count}`));
  };
}
