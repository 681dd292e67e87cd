import { html } from 'lit';
import { define } from '../../../define.ts';
import { theirs } from '../controls.ts';
import { counted } from '../format.ts';
import { Confirmed, type Wording } from './confirmed.ts';

/** A button that revokes a user, once the person has confirmed it. */
class Revoke extends Confirmed {
  #outcome?: string;

  protected override get wording(): Wording {
    return {
      icon: 'stop',
      action: 'Revoke access',
      title: 'Revoke this user’s access?',
      body: html`<p>
        The tokens that <code>${theirs(this.subject)}</code> holds stop working, and their runs and requests
        are stopped. Their threads stay. They can come back if your site signs them a new token.
      </p>`,
      outcome: this.#outcome,
    };
  }

  protected override async act(): Promise<void> {
    const path = `admin/users/${encodeURIComponent(this.subject)}/revocation`;
    const { stopped } = (await (await this.api.call(path, { method: 'POST' })).json()) as { stopped: number };
    this.#outcome = `Access was revoked. ${stopped ? `${counted(stopped, 'thread was', 'threads were')} stopped.` : 'Nothing of theirs was running or waiting.'}`;
  }
}

define('console-revoke', Revoke);
