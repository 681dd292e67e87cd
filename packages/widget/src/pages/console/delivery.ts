import type { Delivery } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { pill } from './controls.ts';
import { counted, moment } from './format.ts';

/** How a webhook is getting on, and if badly, why. */
export function deliveryView({ state, attempts, cause, nextAt }: Delivery): unknown {
  if (state === 'delivered') return pill('Webhook delivered', 'ok');
  if (!cause) return pill('Sending webhook…');
  return html`${state === 'refused' ? pill('Webhook refused', 'danger') : pill('Webhook not delivered', 'warn')}
    <span class="muted">
      ${cause} ${counted(attempts, 'attempt')} so
      far${nextAt ? html`; the next is at ${moment(nextAt)}` : nothing}.
    </span>`;
}
