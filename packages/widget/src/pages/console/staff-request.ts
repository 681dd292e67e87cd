import type { Command, InboxItem, Intent } from '@agent-run/protocol';
import { asFailure } from '../../client/failure.ts';
import { randomId } from '../../client/random-id.ts';
import type { Problem } from '../../context.ts';
import type { Api } from './api.ts';

/** One approval in the inbox, and what has become of this person's decision on it. */
export class StaffRequest {
  item: InboxItem;
  /** The gateway no longer lists it. */
  gone = false;
  /** `lost`: no reply came, so the gateway may or may not have it. */
  sent?: { command: Command; state: 'going' | 'accepted' | 'lost' };
  problem?: Problem;
  readonly #api: Api;
  readonly #onChange: () => void;

  constructor(item: InboxItem, api: Api, onChange: () => void) {
    this.item = item;
    this.#api = api;
    this.#onChange = onChange;
  }

  /** A decision whose reply was lost goes again under its id, and so gets the same reply. */
  decide(intent: Intent): Promise<void> {
    const { id, ...before } = this.sent?.command ?? { id: '' };
    return this.#send({ id: JSON.stringify(before) === JSON.stringify(intent) ? id : randomId(), ...intent });
  }

  /** It has left the list. If that may be this person's doing, asking again tells, and can decide nothing more. */
  leave(): void {
    this.gone = true;
    if (this.sent?.state === 'lost') void this.#send(this.sent.command);
  }

  async #send(command: Command): Promise<void> {
    this.sent = { command, state: 'going' };
    this.problem = undefined;
    this.#onChange();
    try {
      await this.#api.json(`threads/${this.item.thread}/commands`, { method: 'POST', body: command });
      this.sent = { command, state: 'accepted' };
    } catch (error) {
      const { code, message } = asFailure(error);
      this.sent = code === 'unreachable' ? { command, state: 'lost' } : undefined;
      // The gateway's own sentence: the widget's, by code, are written for the thread's user.
      this.problem = { code: 'refused', message, intent: command };
    }
    this.#onChange();
  }
}
