// The widget alone, on the real gateway: code and formulas, and an edited message, as usual and at ten times that.
import assert from 'node:assert/strict';
import { printGrowth, type Figures } from '../server/timing.ts';
import { answerOf } from './answers.ts';
import type { Contest } from './contest.ts';
import type { Visit } from './visit.ts';

async function measure(visit: Visit, times: number): Promise<number[]> {
  await visit.open();
  // The code that it needs is loaded first.
  await visit.ask(answerOf('technical', 1, 100), 10);
  await visit.page.locator('[part~=new]').click();
  const { cpuMs } = await visit.ask(answerOf('technical', 4000 * times, 100), 10);

  const before = await visit.threadMs();
  await visit.probe('click', '[part~=message-edit]');
  await visit.ask(answerOf('prose', 200, 100), 10, { field: '[part~=message-input]' });
  const editMs = (await visit.threadMs()) - before;
  assert.equal(await visit.page.locator('[part~=goal]').count(), 1);
  return [cpuMs, editMs];
}

export async function features(contest: Contest): Promise<void> {
  async function figuresAt(times: number): Promise<Figures> {
    const [answer = [], edit = []] = await contest.alone((visit) => measure(visit, times));
    return {
      'An answer of 4 kB of code and formulas': answer,
      'Editing its message, with a short new answer': edit,
    };
  }
  printGrowth(['Main thread, ms', 'As named', 'Ten times that'], await figuresAt(1), await figuresAt(10));
}
