import type { HistoryMessage } from './types.ts';

/** What a model has refused in this thread. It is kept with each reply, so that no later turn is refused for it again. */
export type Lessons = {
  /** The most input tokens to send. */
  inputTokens?: number;
  /** The most output tokens to ask for. */
  outputTokens?: number;
  /** The most tokens of both together. */
  window?: number;
  /** Messages before this place in the thread go without reasoning and signatures. */
  unsignedBefore?: number;
  /** Messages before this place in the thread go without their files. */
  filelessBefore?: number;
  /** Every reply with calls must carry reasoning, also one that another model wrote. */
  demandsReasoning?: boolean;
};

/** Stored with a reply, under a key that no provider reads. */
export type Origin = Lessons & { model: string };

export function withOrigin<Message extends HistoryMessage>(message: Message, origin: Origin): Message {
  return { ...message, providerOptions: { agentRun: origin } };
}

export function originOf(message: HistoryMessage): Origin | undefined {
  return message.providerOptions?.agentRun as Origin | undefined;
}

export function lessonsOf(history: HistoryMessage[], model: string): Lessons {
  return history.map(originOf).findLast((origin) => origin?.model === model) ?? {};
}
