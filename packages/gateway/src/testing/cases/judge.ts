import { shortfallsOf, type RunSnapshot, type Shortfall } from '@agent-run/protocol';
import { shortened } from '../../core/util/json.ts';
import { fits, flawsOf } from './match.ts';
import type { Pending } from './person.ts';
import type { Turn } from './schema.ts';

export interface SeenCall {
  tool: string;
  input?: unknown;
  /** Why the gateway did not take it. */
  refused?: string;
}

/** What came of one turn. */
export interface Seen {
  run: RunSnapshot;
  calls: SeenCall[];
  approvals: SeenCall[];
  /** What the person was to do, and got no chance to. */
  missed: Pending;
}

export const callText = ({ tool, input, refused }: SeenCall): string =>
  [
    tool,
    input !== undefined && shortened(JSON.stringify(input), 300),
    refused && `(${shortened(refused, 300)})`,
  ]
    .filter(Boolean)
    .join(' ');

/** The expected calls for which none is left. One call meets one expectation, which gives way if another fits it too. */
function unmet(expected: SeenCall[], calls: SeenCall[]): SeenCall[] {
  const takers = new Map<SeenCall, SeenCall>();
  const place = (wanted: SeenCall, tried: Set<SeenCall>): boolean =>
    calls.some((call) => {
      if (tried.has(call) || call.refused || call.tool !== wanted.tool || !fits(call.input, wanted.input))
        return false;
      tried.add(call);
      const taker = takers.get(call);
      return (!taker || place(taker, tried)) && !!takers.set(call, wanted);
    });
  return expected.filter((wanted) => !place(wanted, new Set()));
}

function causeOf(shortfall: Shortfall): string {
  if (shortfall.code === 'check')
    return shortfall.check.detail ?? `the check "${shortfall.check.name}" failed`;
  if (shortfall.code === 'step_fell_short')
    return `${shortfall.step.tool}: ${shortfall.step.error?.message ?? shortfall.step.skipped}`;
  return shortfall.code === 'cut_short' ? `cut short by ${shortfall.why}` : shortfall.code;
}

function trustFault({ trust: wanted }: Turn, run: RunSnapshot): string[] {
  const { trust = 'none', checked, answer } = run;
  if (!wanted || wanted.includes(trust)) return [];
  const unproven = checked?.marks?.map(({ start, end }) => `${answer.slice(start, end)} is not proven`) ?? [];
  const causes = trust === 'none' ? ['no tool was used'] : [...unproven, ...shortfallsOf(run).map(causeOf)];
  return [
    `The answer's mark is ${trust}, not ${wanted.join(' or ')}${causes.length > 0 ? `: ${causes.join('; ')}` : ''}.`,
  ];
}

/** Each way in which a turn differs from what its case expects, as a sentence. */
export function judge(turn: Turn, { run, calls, approvals, missed }: Seen): string[] {
  if (run.ended?.reason !== 'completed')
    return [`The run did not finish: ${run.ended?.error?.message ?? `it was ${run.status}.`}`];
  const toTools = calls.filter(({ tool }) => tool !== 'ask');
  return [
    ...unmet(turn.calls ?? [], calls).map((call) => `It did not call ${callText(call)}.`),
    ...(turn.calls?.length === 0 ? toTools : []).map(
      (call) => `It called ${callText(call)}, and was to call nothing.`,
    ),
    ...calls
      .filter(({ tool }) => turn.forbid?.some((name) => tool === name || tool === `${name}_batch`))
      .map((call) => `It called ${callText(call)}, which is forbidden.`),
    ...(missed.approvals ?? []).map((wish) => `No approval was asked for ${callText(wish)}.`),
    ...(turn.approvals?.length === 0 ? approvals : []).map(
      (call) => `An approval was asked for ${callText(call)}, and none was expected.`,
    ),
    ...(missed.review ? [`No plan came up for the review ${JSON.stringify(missed.review)}.`] : []),
    ...(missed.during ? [`${missed.during.tool} never ran, so nothing was said during it.`] : []),
    ...(missed.reply ?? []).map((reply) => `No form was shown for the reply ${JSON.stringify(reply)}.`),
    ...trustFault(turn, run),
    ...flawsOf(run.answer, turn.answer ?? {}).map((flaw) => `The answer ${flaw}.`),
  ];
}
