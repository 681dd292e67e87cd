import type { Intent, Run } from '@agent-run/protocol';
import { html, nothing, type ReactiveElement, type TemplateResult } from 'lit';
import { request, type AgentView } from '../context.ts';
import { icon, type IconName } from '../icons.ts';
import type { Translate } from '../messages/translate.ts';
import { isPlain } from './step.ts';

/** What the templates of one run work from. */
export interface RunScope {
  host: ReactiveElement;
  view: AgentView;
  run: Run;
  t: Translate;
  /** Commands may be offered: this is the latest run, of a thread that is not read-only. */
  live: boolean;
  /** It is shown without its steps: see `isPlain`. */
  plain: boolean;
  /** Whether a command with these fields is on its way. */
  busy: (fields: Fields) => boolean;
  ask: (intent: Intent) => void;
}

type Fields = Readonly<Record<string, unknown>>;

const matches = (intent: Fields, fields: Fields): boolean =>
  Object.entries(fields).every(([name, value]) => intent[name] === value);

export function scopeOf(host: ReactiveElement, view: AgentView, run: Run, latest: boolean): RunScope {
  return {
    host,
    view,
    run,
    t: view.t,
    live: latest && !view.readOnly,
    plain: isPlain(view, run),
    busy: (fields) => view.pending.some((intent) => matches(intent, fields)),
    ask: (intent) => request(host, intent),
  };
}

export interface Button {
  part: string;
  label: string;
  /** Its classes. With `icon` among them, the label is only its name and tooltip. */
  look?: string;
  /** Its name, or the icon itself. */
  icon?: IconName | TemplateResult;
  /** It is `aria-disabled`, because a `disabled` button would drop the focus. */
  held?: boolean;
  /** It looks held, but its handler decides. */
  dimmed?: boolean;
  expanded?: boolean;
  pressed?: boolean;
}

export type Click = MouseEvent & { currentTarget: HTMLButtonElement };

export function button(
  { part, label, look = 'small', icon: mark, held, dimmed, expanded, pressed }: Button,
  act: (event: Click) => unknown,
): unknown {
  const hidden = look.includes('icon') ? label : nothing;
  return html`<button
    type="button"
    part="${part} button"
    class=${look}
    title=${hidden}
    aria-label=${hidden}
    aria-disabled=${dimmed || (held ?? nothing)}
    aria-expanded=${expanded ?? nothing}
    aria-pressed=${pressed ?? nothing}
    @click=${(event: Click) => held || act(event)}
  >
    ${typeof mark === 'string' ? icon(mark) : mark}${hidden === nothing ? label : nothing}
  </button>`;
}

export function editButton(editing: boolean | undefined, t: Translate, toggle: () => void): unknown {
  const label = t(editing ? 'action.cancel' : 'action.edit');
  return button({ part: 'edit', label, look: 'quiet', icon: editing ? undefined : 'edit' }, toggle);
}

/** The longest gap between the clicks of a double click, on most systems. */
export const doubleClickMs = 500;
let lastTap = -doubleClickMs;

/** The second half of a double click, which lands on whatever the first has put under the pointer. */
export function isRepeat({ detail, pointerType, timeStamp }: MouseEvent & { pointerType?: string }): boolean {
  // `detail` counts the clicks in a row, but not on every touch screen.
  if (pointerType !== 'touch') return detail > 1;
  if (timeStamp - lastTap < doubleClickMs) return true;
  lastTap = timeStamp;
  return false;
}

/** These are about a run that is over, which need not be the latest. */
const afterTheFact = ['undo', 'withdraw', 'accept', 'feedback'];

/** A button that sends one command, where that may be offered. A command with the fields `heldBy` holds it. */
export function commandButton(
  scope: RunScope,
  intent: Intent,
  look: Button,
  heldBy: Fields = intent,
): unknown {
  return scope.live || (!scope.view.readOnly && afterTheFact.includes(intent.type))
    ? button(
        { ...look, held: look.held || scope.busy(heldBy) },
        (event) => isRepeat(event) || scope.ask(intent),
      )
    : nothing;
}

export function note(part: string, name: IconName, content: unknown, tone = '', action?: unknown): unknown {
  return html`<div class="note ${tone}" part=${part}>${icon(name)}<span>${content}</span>${action}</div>`;
}

/** Why a command with these fields was refused, to show beside the control that sent it. */
export function refusal({ view: { problem } }: RunScope, fields: Fields): unknown {
  return problem?.intent && matches(problem.intent, fields)
    ? html`<div role="alert">${note('error', 'alert', problem.message, 'danger')}</div>`
    : nothing;
}

export function typed(form: HTMLFormElement | null, name: string): string {
  const value = form && new FormData(form).get(name);
  return typeof value === 'string' ? value.trim() : '';
}
