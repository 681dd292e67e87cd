import type { AuditEntry } from '@agent-run/protocol';
import type { Translate } from '../messages/translate.ts';
import { translator } from '../messages/translator.ts';
import { timelineMessages } from '../messages/english/timeline.ts';
import { labelOf } from './fields.ts';

export interface SentenceOptions {
  /** The trail holds no labels. A reader who has the thread can give one; otherwise the tool is named. */
  label?: string;
  /** For a reader who is not the thread's user: people go by their id, and nobody is "you". */
  named?: boolean;
}

const isKey = (key: string): key is keyof typeof timelineMessages => Object.hasOwn(timelineMessages, key);

/** The more telling variants of an action's sentence come first. */
function variantsOf({
  action,
  outcome,
  outcomeUnknown,
  edited,
  approver,
  cause,
  undo,
}: AuditEntry): unknown[] {
  if (action === 'approval.requested') return [undo && 'undo', outcome, approver && 'staff'];
  if (undo) return [`undo.${outcome}`, 'undo'];
  const agreed = outcome === 'approved' || outcome === 'accepted';
  return [outcomeUnknown && 'unknown', `cause.${cause}`, edited && agreed && 'edited', outcome];
}

/** An entry of the audit trail in plain words. */
export function sentenceOf(entry: AuditEntry, t: Translate, { label, named }: SentenceOptions = {}): string {
  const say = translator(t, timelineMessages);
  const { action, actor, tool, tools = [], outcome = '' } = entry;
  const own = !named && (actor.kind === 'user' || actor.kind === 'visitor');
  const who =
    (named && actor.kind !== 'visitor' && actor.id) || say(`audit.actor.${own ? 'you' : actor.kind}`);
  const step = (name?: string): string => (name ? say('audit.step', { name }) : say('audit.someStep'));
  const keys = [
    ...variantsOf(entry).map((variant) => `audit.${action}.${String(variant)}`),
    `audit.${action}`,
  ];
  const sentence = say(keys.find(isKey) ?? 'audit.unknown', {
    who,
    action,
    outcome: outcome.replaceAll('_', ' '),
    step: step(label ?? (tool && labelOf(tool))),
    tools: new Intl.ListFormat(t.locale).format([...new Set(tools)].map((name) => step(labelOf(name)))),
  });
  return entry.remember ? `${sentence} ${say('audit.remember')}` : sentence;
}

/** Something failed or was refused. */
export const isProblem = ({ action, outcome, cause }: AuditEntry): boolean =>
  (/\.(failed|refused)$/.test(action) && cause !== 'step_stopped') || outcome === 'error';
