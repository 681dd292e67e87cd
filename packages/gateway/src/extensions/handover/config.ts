import { z } from 'zod';
import { visitorRate } from '../../core/config/declared.ts';
import { fields } from '../../core/config/fields.ts';
import { httpHeaders, serviceUrl } from '../../shared/service-config.ts';
import type { Agent, VisitorRate } from '../../core/config/types.ts';

export interface Webhook {
  /** The receiver of the webhook. */
  url: string;
  /**
   * `whsec_` and 24 to 64 bytes in base64. Each of a list signs, while one replaces another. Default: what
   * `agent-run webhook-secret` prints.
   */
  secret?: string | string[];
  /** Sent with each request, for a receiver that wants a key of its own. */
  headers?: Record<string, string>;
}

/** Without a `url`, hand-overs come to the console's inbox alone. */
export interface HandoverConfig extends Partial<Webhook> {
  /** How many hand-overs visitors may leave in 24 hours. */
  visitors?: VisitorRate;
}

declare module '../../core/config/types.ts' {
  interface Agent {
    /** Lets the user leave a question for a person, with a way to be reached. */
    handover?: boolean | HandoverConfig;
    /** A webhook that is told of each call that waits for an `approver`. It needs `consoleUrl`. */
    approvalWebhook?: Webhook;
  }
  interface Config {
    /** Where staff open the console, for the links in webhooks. */
    consoleUrl?: string;
  }
}

/** The sizes are those of Standard Webhooks: 24 to 64 bytes. */
const secret = z
  .string()
  .regex(
    /^(whsec_)?(?=.{32,88}$)([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
    'must be "whsec_" and 24 to 64 bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)',
  );

const webhook = fields({
  url: serviceUrl,
  secret: z.preprocess((given) => given && [given].flat(), z.array(secret).min(1).optional()).optional(),
  headers: httpHeaders.optional(),
});

const handover = fields({ ...webhook.partial().shape, visitors: visitorRate.optional() }).refine(
  (given) => given.url || !(given.secret || given.headers),
  { path: ['url'], error: 'is missing; is its environment variable set?' },
);

export const config = {
  agent: {
    // Not a union, which would hide what is wrong with the object.
    handover: z.preprocess((given) => (typeof given === 'boolean' ? {} : given), handover),
    approvalWebhook: webhook,
  },
  gateway: { consoleUrl: serviceUrl },
};

export const handoverOf = ({ handover: given }: Agent): HandoverConfig | undefined =>
  given === true ? {} : given || undefined;

/** The agent's fields that name a receiver. */
export type Topic = 'handover' | 'approvalWebhook';

export function webhooksOf(agent: Agent): [Topic, Webhook][] {
  const all = { handover: handoverOf(agent), approvalWebhook: agent.approvalWebhook };
  return Object.entries(all).filter(([, given]) => given?.url) as [Topic, Webhook][];
}
