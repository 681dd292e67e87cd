// The widget alone, on work of the usual size and on ten times as much. It reads recordings, so that a thread
// shows all of its runs, as it does once the earlier ones have been asked for.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback } from '../../scripts/lib/loopback.ts';
import { printTable, ratio, spread } from '../figures.ts';
import { answerOf } from './answers.ts';
import type { Contest } from './contest.ts';
import { component, ended, longAnswer, started, thread, type Body } from './recordings.ts';
import type { Visit } from './visit.ts';

type Write = (events: Body[]) => void;

/** Has the widget read a new stream, and gives the means to write it. */
async function record(visit: Visit): Promise<Write> {
  const server = createServer();
  const src = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const asked = once(server, 'request');
  await visit.page.evaluate(`document.querySelector('agent-run').setAttribute('src', '${src}')`);
  const response: ServerResponse = (await asked)[1];
  server.close();
  response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).flushHeaders();
  let [seq, run] = [0, 0];
  const line = (body: Body): string => {
    if (body === started) run++;
    return `${JSON.stringify({ seq: ++seq, at: Date.now(), run: `r${run}`, ...body })}\n`;
  };
  return (events) => void response.write(events.map(line).join(''));
}

async function answer(write: Write): Promise<void> {
  write([started]);
  let offset = 0;
  for (const text of answerOf('prose', 2000, 50).deltas) {
    await sleep(50);
    write([{ type: 'text.delta', part: 'p', offset, text }]);
    offset += text.length;
  }
  write(ended);
}

interface Job {
  usual: number;
  events(size: number): Body[];
  /** A part that must show in the end. */
  part: string;
  /** What is timed, if it is not the showing of the events. */
  next?(write: Write, visit: Visit): Promise<void>;
}

const table = (rows: number): Body[] => component('table', rows, 5);
const jobs: Record<string, Job> = {
  'A table, rows': { usual: 500, events: table, part: 'table-cell' },
  'Sorting it, rows': {
    usual: 500,
    events: table,
    part: 'table-cell',
    next: (_, visit) => visit.probe('click', '[part~=table-sort]'),
  },
  'A line chart, rows': { usual: 200, events: (rows) => component('line_chart', rows, 6), part: 'chart' },
  'A bar chart, rows': { usual: 6, events: (rows) => component('bar_chart', rows, 6), part: 'chart' },
  'Opening an answer, kB': { usual: 20, events: longAnswer, part: 'table-cell' },
  'Opening a thread, runs': { usual: 20, events: thread, part: 'citation' },
  'Streaming into it, runs': { usual: 20, events: thread, part: 'citation', next: answer },
};

async function measure(visit: Visit, job: Job, size: number): Promise<number[]> {
  await visit.open();
  // The code that it needs is loaded first.
  (await record(visit))(job.events(1));
  await visit.quiet();
  const write = await record(visit);
  const show = (): void => write(job.events(size));
  if (job.next) show();
  await visit.quiet();
  await visit.traceTasks();
  await (job.next ?? show)(write, visit);
  await visit.quiet();
  const { cpuMs, longestCpuMs } = await visit.tasks();
  assert.ok(await visit.page.locator(`[part~=${job.part}]`).count(), `No ${job.part} is shown.`);
  assert.equal(await visit.page.locator('[aria-busy=true], [part~=status]').count(), 0);
  return [cpuMs, longestCpuMs];
}

export async function growth(contest: Contest): Promise<void> {
  const rows = [['Main thread, ms', 'Usual', 'Its longest task', 'Ten times', 'Its longest task', 'Ratio']];
  for (const [label, job] of Object.entries(jobs)) {
    const usual = await contest.alone((visit) => measure(visit, job, job.usual));
    const large = await contest.alone((visit) => measure(visit, job, job.usual * 10));
    const figures = [...usual, ...large].map(spread);
    rows.push([`${label}: ${job.usual}`, ...figures, ratio(large[0] ?? [], usual[0] ?? [])]);
  }
  printTable(rows);
}
