// One request to a receiver, by Standard Webhooks: https://www.standardwebhooks.com
import { createHmac } from 'node:crypto';
import type { ReadyAgent, Settings } from '../../core/settings/settings.ts';
import { retryAfterMs } from '../../core/util/backoff.ts';
import { DeadlineError, within } from '../../core/util/deadline.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { derivedWebhookSecret } from './secret.ts';
import { webhooksOf, type Topic, type Webhook } from './config.ts';

export interface Receiver extends Pick<Webhook, 'url' | 'headers'> {
  agent: string;
  topic: Topic;
  keys: Buffer[];
}

export interface Failure {
  /** For the inbox, so it holds neither the URL nor the reply, which may hold secrets. */
  cause: string;
  /** The receiver wants no more. */
  isGone?: boolean;
  retryAfterMs?: number;
}

export const timeoutMs = 15_000;

const keyOf = (secret: string): Buffer => Buffer.from(secret.replace(/^whsec_/, ''), 'base64');

export function receiversOf({ id, definition }: ReadyAgent, { defaultSite, sites }: Settings): Receiver[] {
  const signsTokens = (key: Buffer): boolean =>
    [...sites.values()].some(({ secrets }) =>
      secrets.some((secret) => key.equals(keyOf(secret)) || key.equals(Buffer.from(secret))),
    );
  return webhooksOf(definition).map(([topic, { url, headers, secret }]) => {
    const keys = [secret || defaultSite.secrets.map((own) => derivedWebhookSecret(own, url))]
      .flat()
      .map(keyOf);
    const flaw =
      keys.length === 0
        ? 'is missing, and the gateway has no secret to derive one from'
        : keys.some(signsTokens) && 'also signs tokens, so the receiver could sign in as anyone';
    if (flaw)
      throw new ConfigError(
        `agents.${id}.${topic}.secret: ${flaw}. Make one with: echo whsec_$(openssl rand -base64 32)`,
      );
    return { agent: id, topic, url, headers, keys };
  });
}

function failureOf({ status, headers }: Response): Failure {
  const advice = status >= 300 && status < 400 ? ', and redirects are not followed' : '';
  return {
    cause: `The receiver answered ${status}${advice}.`,
    isGone: status === 410,
    retryAfterMs: retryAfterMs(headers.get('retry-after')),
  };
}

/** Gives nothing if the receiver took it. */
export async function post(
  receiver: Receiver,
  { id, body }: { id: string; body: string },
  stop: AbortSignal,
): Promise<Failure | undefined> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const sign = (key: Buffer): string =>
    `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
  const headers = new Headers(receiver.headers);
  headers.set('content-type', 'application/json');
  headers.set('webhook-id', id);
  headers.set('webhook-timestamp', timestamp);
  headers.set('webhook-signature', receiver.keys.map(sign).join(' '));
  try {
    return await within(timeoutMs, stop, async (signal) => {
      const response = await fetch(receiver.url, {
        method: 'POST',
        headers,
        body,
        signal,
        redirect: 'manual',
      });
      void response.body?.cancel().catch(() => {});
      return response.ok ? undefined : failureOf(response);
    });
  } catch (error) {
    if (stop.aborted) return { cause: 'The gateway stopped before the receiver had answered.' };
    if (error instanceof DeadlineError)
      return { cause: `The receiver did not answer in ${timeoutMs / 1000} s.` };
    const { code } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
    return { cause: `The receiver could not be reached${code ? ` (${code})` : ''}.` };
  }
}
