import { html, nothing } from 'lit';
import type { Failure } from '../../client/failure.ts';
import { icon } from '../../icons.ts';
import { problem } from './controls.ts';

interface Door {
  busy: boolean;
  refusal?: Failure;
  submit: (token: string) => unknown;
  /** Tries what the tab already has again. */
  retry?: () => unknown;
}

const reasons: Record<string, string> = {
  token_revoked: 'Your access was revoked. Sign in with a new token or link.',
  token_expired:
    'Your token has expired. Open the console from your site again, or sign in with a new one, to go on where you were.',
  link_used: 'This link has been used. Open the console from your site again.',
  operators_only:
    'This token is not allowed here. It needs the role “operator” or “editor”, or a role that a tool names as its approver.',
};

export function signIn({ busy, refusal, submit, retry }: Door): unknown {
  const send = (event: Event & { target: HTMLFormElement }): void => {
    event.preventDefault();
    const token = event.target.querySelector('input')?.value;
    if (token && !busy) submit(token);
  };
  return html`<form class="panel" @submit=${send}>
    <div>
      <h1>Sign in</h1>
      <p class="lead">For editors, operators, and staff who approve an agent’s calls.</p>
    </div>
    ${refusal ? problem({ message: reasons[refusal.code] ?? refusal.message }, retry) : nothing}
    <label class="field">
      <span>Token</span>
      <input type="password" required autocomplete="off" spellcheck="false" aria-describedby="how" />
    </label>
    <button class="primary" aria-disabled=${busy}>
      ${busy ? html`${icon('spinner')}Signing in…` : 'Sign in'}
    </button>
    <p class="muted" id="how">
      Make one where the gateway runs:
      <code>agent-run token --user ID --role operator</code>
      It is kept in this tab only. Editors need none: open your link again, or Assistant in WordPress.
    </p>
  </form>`;
}
