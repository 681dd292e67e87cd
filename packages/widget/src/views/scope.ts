import type { Intent, Run } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { request, type AgentView } from '../context.ts';
import { icon, type IconName } from '../icons.ts';
import type { Translate } from '../messages/index.ts';

/** What the templates of one run work from. */
export interface RunScope {
  view: AgentView;
  run: Run;
  t: Translate;
  /** Commands may be offered: this is the latest run, of a thread that is not read-only. */
  live: boolean;
  /** Whether a command with these fields is on its way. */
  busy: (fields: Fields) => boolean;
  ask: (intent: Intent) => void;
}

type Fields = Readonly<Record<string, unknown>>;

const matches = (intent: Fields, fields: Fields): boolean =>
  Object.entries(fields).every(([name, value]) => intent[name] === value);

export function scopeOf(host: EventTarget, view: AgentView, run: Run, latest: boolean): RunScope {
  return {
    view,
    run,
    t: view.t,
    live: latest && !view.readOnly,
    busy: (fields) => view.pending.some((intent) => matches(intent, fields)),
    ask: (intent) => request(host, intent),
  };
}

interface ButtonLook {
  part: string;
  label: string;
  look?: string;
  icon?: IconName;
  /** Any command with these fields holds the button. By default only its own does. */
  heldBy?: Fields;
}

/**
 * A button that sends one command, where commands may be offered. While it waits it is `aria-disabled`, because
 * a `disabled` button would drop the focus.
 */
export function commandButton(scope: RunScope, intent: Intent, button: ButtonLook): unknown {
  if (!scope.live) return nothing;
  const held = scope.busy(button.heldBy ?? intent);
  return html`<button
    type="button"
    part=${button.part}
    class=${button.look ?? 'small'}
    aria-disabled=${held}
    @click=${() => held || scope.ask(intent)}
  >
    ${button.icon && icon(button.icon)}${button.label}
  </button>`;
}

/** Why a command with these fields was refused, to show beside the control that sent it. */
export function refusal({ view: { problem }, t }: RunScope, fields: Fields): unknown {
  return problem?.intent && matches(problem.intent, fields)
    ? html`<p class="note danger" part="error" role="alert">
        ${icon('alert')}<span>${t.fault(problem)}</span>
      </p>`
    : nothing;
}
