// The laws on when a write may start: with the input and the facts that were last shown, and past no unread message.
import assert from 'node:assert/strict';
import { queuedMessages, type Approval, type EventOf, type Step } from '@agent-run/protocol';
import { canonical } from '../../core/util/json.ts';
import { isRow, stepOfRow, type Card, type Entry, type Record, type Sent } from './record.ts';
import { table } from './tools.ts';

interface Consent {
  input: string;
  seq: number;
  /** Absent after "Don't ask again", which waives the facts. */
  card?: Card;
  /** It has let an attempt start. */
  used?: boolean;
}

interface Start {
  step: string;
  seq: number;
  consent: Consent;
  /** The inputs that have been entered under it. */
  entered: Set<number>;
}

/** What is safe to repeat may be tried again, and may start again after a crash. */
const isRepeatable = (tool: string): boolean => tool === 'put' || tool === 'peek';

/** The command that decided. An edit that gets a step of its own is approved there in the same commit. */
function decisionOn(record: Record, { id, step, replaces }: Approval, seq: number): Sent | undefined {
  const { approvals } = record.runAt(seq);
  const hasMoved = approvals.some((earlier) => earlier.id === replaces && earlier.step !== step);
  const at = (of?: number): number | undefined => record.events.find((event) => event.seq === of)?.at;
  const approving = (approval: string | undefined, isThen: (reply?: number) => boolean): Sent | undefined =>
    record.sent.find(
      ({ command, replies }) =>
        command.type === 'approve' && command.approval === approval && isThen(replies[0]),
    );
  // The edit and a click on its new card can fall in the same millisecond.
  return (
    approving(id, (reply) => reply === seq) ??
    (hasMoved ? approving(replaces, (reply) => at(reply) === at(seq)) : undefined)
  );
}

/** An edit that runs at once does so under the facts that were on the card. */
function cardOf({ cards }: Record, approval: string, input: string): Card | undefined {
  const shown = cards.get(approval);
  const { n } = JSON.parse(input) as { n?: number };
  return n ? new Map([[n, shown?.values().next().value]]) : shown;
}

/** Who may decide, and what they then agree to. */
function consentIn(record: Record, event: EventOf<'approval.resolved'>, approval: Approval): Consent {
  const { seq } = event;
  const { step, approver, approvedBy } = approval;
  const { command, byStaff } = decisionOn(record, approval, seq) ?? {};
  assert(command?.type === 'approve', `Nobody approved ${step}.`);
  assert.equal(byStaff, !!approver, `Event ${seq} takes the wrong person's approval.`);
  assert(event.at < (approval.expiresAt ?? 0), `${step} was approved after the approval expired.`);
  const input = canonical(command.input ?? approval.input);
  const card = cardOf(record, command.approval, input);
  if (!record.stepAt(seq, step).tool.startsWith('refund') || approver) return { input, seq, card };

  // The user only confirms, so what counts is what staff saw.
  const granted = record
    .runAt(seq)
    .approvals.findLast((earlier) => earlier.step === step && earlier.approver);
  assert(
    approvedBy && granted?.decision === 'approved' && canonical(granted.input) === input,
    `Event ${seq} lets the user approve what staff have not.`,
  );
  // A row that has been left out since may not run.
  const stillShown = [...(cardOf(record, granted.id, input) ?? [])].filter(([n]) => card?.has(n));
  return { input, seq, card: new Map(stillShown) };
}

/** Whether "Don't ask again" covers this call: not if it is a retry, or the user has been asked about it anew. */
const isWaivable = (record: Record, { id, tool }: Step, seq: number): boolean =>
  (tool === 'set' || tool === 'put') &&
  !record.runAt(seq).approvals.some(({ step, again }) => step === id && again) &&
  !record.sent.some(
    ({ command, replies }) =>
      command.type === 'retry' && command.step === id && replies.some((reply) => reply < seq),
  );

/** Just before the start, and after whatever ran before it, the gateway has looked and found the facts as shown. */
function factsStillHold(
  record: Record,
  { id, tool }: Step,
  { card, seq: since }: Consent,
  seq: number,
): void {
  if (!card || !/^(set|refund)/.test(tool)) return;
  const waitedFor = record.events.findLast(
    (event) => event.seq < seq && ['step.finished', 'step.undone', 'run.paused'].includes(event.type),
  );
  // A read that is retried may end in the meantime.
  const isRead = waitedFor?.type === 'step.finished' && record.stepAt(seq, waitedFor.step).risk === 'read';
  const from = Math.max(since, isRead ? 0 : (waitedFor?.seq ?? 0));
  for (const [n, facts] of card) {
    // A row whose look-up failed for a retry is shown without facts.
    if (!facts && tool.endsWith('_batch')) continue;
    assert.equal(facts?.of, n % 2, `${id} was approved under the facts of another input.`);
    const prices = record.looks
      .filter((look) => look.step && stepOfRow(look.step) === id && look.n === n)
      .filter((look) => look.seq >= from && look.seq < seq)
      .map(({ price }) => price);
    const [last, before] = prices.toReversed();
    const differsAtEveryLook = before !== undefined && new Set([facts?.price, before, last]).size === 3;
    assert(
      last === facts?.price || differsAtEveryLook,
      `Event ${seq} starts ${id}, whose price was shown as ${facts?.price} and then seen as [${prices.join()}].`,
    );
  }
}

const hasUnread = (record: Record, seq: number): boolean => queuedMessages(record.runAt(seq)).length > 0;

/** The starts of steps that need consent. Each uses up an approval, for that step and that input. */
function consentedStarts(record: Record): Start[] {
  const consents = new Map<string, Consent>();
  const remembered = new Map<string, number>();
  const starts: Start[] = [];

  for (const event of record.events) {
    const { seq } = event;
    if (event.type === 'approval.resolved') {
      const { approvals } = record.runAt(seq - 1, event.run);
      const approval = approvals.find(({ id }) => id === event.approval);
      assert(approval && !approval.decision, `Event ${seq} decides an approval that is not open.`);
      if (event.decision !== 'approved') continue;
      const step = record.stepAt(seq, approval.step);
      const sent = decisionOn(record, approval, seq);
      // "Don't ask again" also covers the tool's other calls that wait at that moment.
      if (!sent && remembered.get(step.tool) === event.at && isWaivable(record, step, seq)) {
        consents.set(step.id, { input: canonical(approval.input), seq });
        continue;
      }
      const consent = consentIn(record, event, approval);
      if (!approval.undo) consents.set(step.id, consent);
      if (sent?.command.type === 'approve' && sent.command.remember) remembered.set(step.tool, event.at);
    }
    if (event.type === 'tool.claimed')
      assert(!hasUnread(record, seq), `Event ${seq} lets the page write past an unread message.`);
    if (['step.failed', 'step.skipped', 'step.finished', 'approval.requested'].includes(event.type))
      consents.delete((event as { step: string }).step);
    if (event.type !== 'step.started') continue;

    const step = record.stepAt(seq, event.step);
    const { id, tool, risk } = step;
    if (tool === 'look') continue;
    const input = canonical(event.input);
    if (!consents.has(id) && remembered.has(tool) && isWaivable(record, step, seq))
      consents.set(id, { input, seq });
    const consent = consents.get(id);
    assert(
      consent?.input === input && (!consent.used || isRepeatable(tool)),
      `Event ${seq} starts ${id} without approval of ${input}.`,
    );
    if (!consent.used) {
      assert(risk === 'read' || !hasUnread(record, seq), `Event ${seq} starts ${id} past an unread message.`);
      factsStillHold(record, step, consent, seq);
    }
    consent.used = true;
    starts.push({ step: id, seq, consent, entered: new Set() });
  }
  return starts;
}

/** The inputs that an approval covers: a batch's are the rows that it showed, which come from the column that it named. */
function covers({ input, card }: Consent, { n, step }: Entry): boolean {
  if (!isRow(step)) return input === canonical({ n });
  const { columns } = JSON.parse(input) as { columns: { n: keyof typeof table.columns } };
  return !!card?.has(n) && table.columns[columns.n].includes(n);
}

/** A row has no event for its start, so the message must be older than this instant. */
function rowHeedsMessages(record: Record, { step, seq, at, isLate }: Entry): void {
  const earlier = record.events.findLast((event) => event.at < at && event.seq <= seq)?.seq ?? seq;
  const waiting = queuedMessages(record.runAt(seq)).map(({ id }) => id);
  assert(
    isLate || !queuedMessages(record.runAt(earlier)).some(({ id }) => waiting.includes(id)),
    `Row ${step} started past an unread message.`,
  );
}

/** A pause may last for any time, so the rows that are left are looked at again after it. */
function rowHeedsFacts(record: Record, { n, seq, isLate }: Entry, start: Start): void {
  const { step, consent } = start;
  const pause = record.events.findLast((event) => event.type === 'run.paused' && event.seq <= seq);
  if (isLate || !pause || pause.seq < start.seq) return;
  const card = new Map([[n, consent.card?.get(n)]]);
  factsStillHold(record, record.stepAt(seq, step), { ...consent, card, seq: pause.seq }, seq + 1);
}

export function writesNeedConsent(record: Record): void {
  const starts = consentedStarts(record);
  const keys = new Map<string, number>();
  for (const entry of record.entries) {
    const { tool, n, step, key, seq } = entry;
    if (tool === 'look') continue;
    const own = starts.filter((start) => start.step === stepOfRow(step) && start.seq <= seq);
    // A gateway that had stalled goes on with the start that it knew of.
    const start = (entry.isLate || tool === 'fill' ? own : own.slice(-1)).findLast(
      ({ consent, entered }) => covers(consent, entry) && (tool === 'put' || !entered.has(n)),
    );
    assert(start, `${step} ran with ${n}, which was not approved or had run already.`);
    start.entered.add(n);
    if (isRow(step)) {
      rowHeedsMessages(record, entry);
      rowHeedsFacts(record, entry, start);
    }
    assert.equal(keys.get(key) ?? n, n, 'Two inputs share an idempotency key.');
    keys.set(key, n);
  }
}
