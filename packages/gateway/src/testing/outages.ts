import { StatementSync } from 'node:sqlite';
import { onTestFinished, vi } from 'vitest';

/** From now on each SQLite query that matches finds the file locked the first time that it is made. Gives those that did. */
export function failEachQueryOnce(pattern: RegExp): Set<string> {
  const failed = new Set<string>();
  const all = Reflect.get(StatementSync.prototype, 'all');
  const spy = vi.spyOn(StatementSync.prototype, 'all').mockImplementation(function (
    this: StatementSync,
    ...values
  ) {
    if (!pattern.test(this.sourceSQL) || failed.has(this.sourceSQL)) return all.apply(this, values);
    failed.add(this.sourceSQL);
    throw Object.assign(new Error('database is locked'), { errcode: 5 });
  });
  onTestFinished(() => spy.mockRestore());
  return failed;
}
