import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { theirs } from '../controls.ts';
import { counted } from '../format.ts';
import { Confirmed, type Wording } from './confirmed.ts';

/**
 * A button that erases a thread or a user, once the person has confirmed it.
 * @fires {CustomEvent<string>} erased - A sentence that says what is gone.
 */
class Erase extends Confirmed {
  @property() kind: 'thread' | 'user' = 'thread';

  protected override get wording(): Wording {
    const { kind } = this;
    return {
      icon: 'trash',
      action: `Erase ${kind}`,
      title: `Erase this ${kind} for good?`,
      body: html`<p>
          ${kind === 'user' ? 'Every thread of' : 'Every run of the thread'}
          <code>${theirs(this.subject)}</code> is removed, with its text and undo data. What its tools changed
          stays, and can no longer be undone. The audit trail stays.
        </p>
        ${
          kind === 'user'
            ? html`<label class="field"
                ><span>Type “erase” to confirm</span><input required pattern="[eE]rase" autocomplete="off"
              /></label>`
            : nothing
        }`,
    };
  }

  protected override async act(): Promise<void> {
    const path = `admin/${this.kind}s/${encodeURIComponent(this.subject)}`;
    const response = await this.api.call(path, { method: 'DELETE' });
    const detail =
      this.kind === 'thread'
        ? 'The thread was erased'
        : `The user’s ${counted(((await response.json()) as { threads: number }).threads, 'thread was', 'threads were')} erased`;
    this.close();
    this.dispatchEvent(new CustomEvent('erased', { detail }));
  }
}

define('console-erase', Erase);
