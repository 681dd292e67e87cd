// What each card of the overview says. docs/reference/measures.md has the full definitions.
import type { Duration, Measures, MeasuresReport, Rate } from '@agent-run/protocol';
import { compact, count, counted, dollars, duration, money, percent } from './format.ts';

type Figures = MeasuresReport['total'];

export interface Measure {
  title: string;
  definition: string;
  /** Bars add up over time; rates and means are a line. */
  kind: 'rate' | 'mean' | 'amount';
  /** The tool filter narrows it. */
  byTool?: boolean;
  value(measures: Figures): number | null;
  format(value: number | null): string;
  /** In place of the formatted value, where a number does not say it all. */
  text?(measures: Figures): string;
  /** The counts behind the value. */
  basis(measures: Figures): string;
}

type KeyOf<Value> = { [Key in keyof Measures]: Measures[Key] extends Value ? Key : never }[keyof Measures];
type Reading = Pick<Measure, 'kind' | 'value' | 'format' | 'basis'>;

const rate = (key: KeyOf<Rate>, whole: string): Reading => ({
  kind: 'rate',
  value: (measures) => measures[key].value,
  format: percent,
  basis: ({ [key]: share }) =>
    share.of > 0 ? `${count(share.count)} of ${counted(share.of, whole)}` : `No ${whole}s`,
});

const time = (key: KeyOf<Duration>, whole: string): Reading => ({
  kind: 'mean',
  value: (measures) => measures[key].value,
  format: duration,
  basis: ({ [key]: times }) =>
    times.count > 0 ? `${counted(times.count, whole)} · p95 ${duration(times.p95)}` : `No ${whole}s`,
});

const amount = (value: Measure['value'], basis: Measure['basis']): Reading => ({
  kind: 'amount',
  value,
  format: compact,
  basis,
});

export const outcomes: Measure[] = [
  {
    title: 'Run completion rate',
    definition: 'Runs that reached an answer, of those that ended.',
    ...rate('runCompletionRate', 'ended run'),
  },
  {
    title: 'Approval rate',
    definition: 'Calls that people approved, of those they decided.',
    byTool: true,
    ...rate('approvalRate', 'decision'),
  },
  {
    title: 'Tool failure rate',
    definition: 'Calls that failed, of those that ran.',
    byTool: true,
    ...rate('toolFailureRate', 'call'),
  },
  {
    title: 'Rollback rate',
    definition: 'Writes that were undone, of those that succeeded.',
    byTool: true,
    ...rate('rollbackRate', 'write'),
  },
  {
    title: 'User intervention rate',
    definition: 'Runs that a person corrected, steered or stopped.',
    ...rate('userInterventionRate', 'run'),
  },
  {
    title: 'Unsafe action blocked rate',
    definition: 'Proposed writes that were refused or left to expire.',
    byTool: true,
    ...rate('unsafeActionBlockedRate', 'proposed write'),
  },
  {
    title: 'Time to first useful progress',
    definition: 'Mean wait for the first step, text or question.',
    ...time('timeToFirstProgress', 'run'),
  },
  {
    title: 'Time to completion',
    definition: 'Mean time to the answer, waits for people included.',
    ...time('timeToCompletion', 'completed run'),
  },
];

export const usage: Measure[] = [
  {
    title: 'Runs',
    definition: 'Runs that started.',
    ...amount(
      ({ runs }) => runs,
      ({ runCompletionRate }) => `${count(runCompletionRate.of)} ended`,
    ),
  },
  {
    title: 'Tokens',
    definition: 'What the models read and wrote.',
    ...amount(
      ({ tokens }) => tokens,
      ({ tokens, runs }) => (runs > 0 ? `${count(Math.round(tokens / runs))} a run` : 'No runs'),
    ),
  },
  {
    title: 'Retries',
    definition: 'Further attempts, automatic or asked for.',
    byTool: true,
    ...amount(
      ({ retries }) => retries.tool + retries.model + retries.user,
      ({ retries }) =>
        `${count(retries.tool)} tool · ${count(retries.model)} model · ${count(retries.user)} user`,
    ),
  },
  {
    title: 'Feedback',
    definition: 'Answers rated helpful, of those rated.',
    kind: 'rate',
    value: ({ feedback: { up, down } }) => (up + down > 0 ? up / (up + down) : null),
    format: percent,
    basis: ({ feedback: { up, down } }) =>
      up + down > 0 ? `${count(up)} up · ${count(down)} down` : 'No ratings',
  },
];

export const costs: Measure[] = [
  {
    title: 'Cost',
    definition: 'What the models’ tokens cost, in US dollars.',
    kind: 'amount',
    value: ({ cost }) => cost.known,
    format: dollars,
    text: ({ cost }) => money(cost),
    basis: ({ cost, tokens }) =>
      cost.usd === null ? 'The chart leaves out what has no price' : `${compact(tokens)} tokens`,
  },
  {
    title: 'Cost of a run',
    definition: 'The mean, with retries and second answers.',
    kind: 'mean',
    value: ({ cost, runs }) => (cost.usd === null || runs === 0 ? null : cost.usd / runs),
    format: dollars,
    text: ({ cost, runs }) => (cost.usd === null ? 'Unknown' : dollars(runs > 0 ? cost.usd / runs : null)),
    basis: ({ runs }) => (runs > 0 ? counted(runs, 'run') : 'No runs'),
  },
];
