import { hkdfSync } from 'node:crypto';

/** The secret of a webhook that is given none. It tells its receiver nothing of the gateway's, or of another receiver's. */
export function derivedWebhookSecret(gatewaySecret: string, url: string): string {
  const key = hkdfSync('sha256', gatewaySecret, new URL(url).href, 'agent-run webhook', 32);
  return `whsec_${Buffer.from(key).toString('base64')}`;
}
