import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Agent } from '../../core/config/types.ts';
import { CliError, wholeNumber, type Values } from '../../shared/command.ts';
import type { Played } from '../../testing/cases/play.ts';
import { progressBar } from '../progress.ts';
import { caseText, comparisonText, spentText, summaryText } from './report.ts';
import { readResults, resultOf, totalOf, type Attempt, type CaseResult } from './results.ts';

export const evalFlags = {
  only: { value: 'TEXT', help: 'Run only the cases whose name has this; may be repeated', multiple: true },
  repeat: { value: 'N', help: 'How often each case runs', default: '1' },
  'at-once': { value: 'N', help: 'How many run at a time', default: '4' },
  out: { value: 'FILE', help: 'Save the results, as JSON' },
  compare: { value: 'FILE', help: 'Compare with results that were saved' },
  model: { value: 'PROVIDER:MODEL', help: "In place of the config's: a name, or a model's settings as JSON" },
  'base-url': { value: 'URL', help: 'An OpenAI-compatible API; --model is then its name for the model' },
} as const;
type Flags = Values<typeof evalFlags>;

export interface Trial {
  name: string;
  expectsNothing?: boolean;
  play(): Promise<Played>;
}

/** After so many in a row the provider is taken to be down, and the rest are not tried. */
const mostOutages = 5;

export function modelOf({ model, 'base-url': baseURL }: Flags): Agent['model'] {
  if (baseURL && !model)
    throw new CliError("--base-url needs --model, with the server's name for the model.", 2);
  if (baseURL && model) return { baseURL, model };
  try {
    return model?.startsWith('{') ? (JSON.parse(model) as Agent['model']) : model;
  } catch {
    throw new CliError('--model starts with "{" and is not JSON.', 2);
  }
}

export const isWanted = ({ only }: Flags, name: string): boolean =>
  only?.some((part) => name.toLowerCase().includes(part.toLowerCase())) ?? true;

/** Before the cases have cost anything. It leaves earlier results as they are. */
function checkWritable(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    closeSync(openSync(file, 'a'));
  } catch (error) {
    throw new CliError(`--out takes a file that can be written. ${(error as Error).message}`, 2);
  }
}

/**
 * Plays and reports the trials, or those that have ended when `stop` resolves. Gives the exit code: 130 if it was
 * stopped, or else 1 if any failed, or else 3 if any met an outage.
 */
export async function evaluate(
  trials: Trial[],
  flags: Flags,
  stop?: Promise<void>,
): Promise<0 | 1 | 3 | 130> {
  const repeat = wholeNumber('repeat', flags.repeat, 1, 1000);
  const atOnce = wholeNumber('at-once', flags['at-once'], 1, 64);
  const unmatched = flags.only?.find(
    (part) => !trials.some(({ name }) => isWanted({ ...flags, only: [part] }, name)),
  );
  if (unmatched) throw new CliError(`No case has "${unmatched}" in its name. Check --only.`, 2);
  const earlier = flags.compare && readResults(flags.compare);
  if (flags.out) checkWritable(flags.out);

  const started = Date.now();
  const cases = trials.map((trial) => ({ trial, attempts: [] as Attempt[] }));
  const queue = cases.flatMap((one) => Array.from({ length: repeat }, () => one));
  const results = (): CaseResult[] =>
    cases.map(({ trial, attempts }) => resultOf(trial.name, attempts, repeat));
  const bar = progressBar('Cases');
  let [done, outages, spent] = [0, 0, totalOf([])];
  let isStopped = false;
  const showProgress = (): void =>
    bar.show(done, queue.length, `${done} of ${queue.length}, ${spentText(spent)}`);

  async function work(jobs: Iterable<(typeof cases)[number]>): Promise<void> {
    for (const { trial, attempts } of jobs) {
      if (outages >= mostOutages) return;
      const start = Date.now();
      const played = await trial.play();
      if (isStopped) return;
      const attempt = { ...played, ms: Date.now() - start };
      attempts.push(attempt);
      outages = played.outage ? outages + 1 : 0;
      spent = totalOf([spent, resultOf(trial.name, [attempt], 1)]);
      done++;
      bar.clear();
      if (attempts.length === repeat)
        console.log(caseText(resultOf(trial.name, attempts, repeat), trial.expectsNothing));
      showProgress();
    }
  }
  showProgress();
  const jobs = queue.values();
  const working = Promise.all(Array.from({ length: atOnce }, () => work(jobs)));
  await (stop ? Promise.race([working, stop.then(() => (isStopped = true))]) : working);
  bar.clear();

  const all = results();
  for (const one of all)
    if (one.attempts.length > 0 && one.attempts.length < repeat) console.log(caseText(one));
  if (done < queue.length && !isStopped)
    console.log(`\nAfter ${mostOutages} outages in a row, the rest were not tried.`);
  const whyNotRun = isStopped ? 'it was stopped' : 'the model or backend could not be used';
  console.log(`\n${summaryText(all, Date.now() - started, whyNotRun)}`);
  if (flags.compare && earlier) console.log(`\n${comparisonText(flags.compare, earlier, all)}`);
  // Earlier results are worth more than none.
  if (flags.out && done > 0)
    writeFileSync(flags.out, `${JSON.stringify({ at: new Date(started), cases: all }, null, 2)}\n`);
  if (isStopped) return 130;
  return all.some(({ failed }) => failed > 0) ? 1 : all.some(({ notRun }) => notRun > 0) ? 3 : 0;
}
