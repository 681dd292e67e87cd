// What a visitor leaves for a person, as the form, the gateway and the inbox all understand it.
import type { Run } from './state.ts';

/** The input of a step whose `source` is `handover`. Only the person's own edit can set `conversation`. */
export interface HandoverInput {
  question: string;
  contact?: string;
  conversation?: boolean;
}

export const handoverChars = { question: 4000, contact: 254 };

/** A conversation is handed over with this many of its latest runs. The widget always has as many, and so can show them. */
export const transcriptRuns = 10;

export interface Utterance {
  role: 'user' | 'assistant';
  text: string;
}

/** What was said, without a message that was edited away, files, the page's context, or any tool's input or result. */
export function transcriptOf(runs: readonly Run[]): Utterance[] {
  const by =
    (role: Utterance['role']) =>
    ({ text }: { text: string }): Utterance => ({ role, text });
  const [user, assistant] = [by('user'), by('assistant')];
  return runs
    .slice(-transcriptRuns)
    .filter((_run, index, latest) => !latest[index + 1]?.replaces)
    .flatMap(({ goal, parts, questions, messages }) => {
      // A citation leads to a step, which does not come along.
      const prose = parts.map(({ text, aside }) => ({ aside, text: text.replace(/ ?\[\^\d+\]/g, '') }));
      return [
        user({ text: goal }),
        ...prose.filter(({ aside }) => aside).map(assistant),
        ...questions.flatMap(({ prompt, value }) =>
          typeof value === 'string' ? [assistant({ text: prompt }), user({ text: value })] : [],
        ),
        ...messages.filter(({ state }) => state === 'delivered').map(user),
        ...prose.filter(({ aside }) => !aside).map(assistant),
      ];
    })
    .filter(({ text }) => text.trim());
}

/** Takes back what keyboards and pasting add: full-width forms, Arabic digits, and marks that cannot be seen. */
export const tidyContact = (typed: string): string =>
  typed
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[\p{Pd}−]/gu, '-')
    .trim();

/** Of a contact that is tidy. Nothing, if nobody could be reached by it. */
export function contactKind(contact: string): 'email' | 'phone' | undefined {
  if (contact.length > handoverChars.contact) return undefined;
  if (/^[^\s\p{C}@<>(),;:"\\]+@([\p{L}\p{M}\p{N}-]+\.)+[\p{L}\p{M}\p{N}-]{2,}$/u.test(contact))
    return 'email';
  const digits = contact.replace(/\D/g, '').length;
  return /^\(?\+?[\d ()./-]+$/.test(contact) && digits >= 6 && digits <= 17 ? 'phone' : undefined;
}

/** How a webhook is getting on. One that is `refused` is not tried again unasked. */
export interface Delivery {
  state: 'pending' | 'delivered' | 'refused';
  attempts: number;
  /** Why the latest attempt failed. */
  cause?: string;
  nextAt?: number;
}

export interface Handover {
  id: string;
  agent: string;
  createdAt: number;
  question: string;
  contact: string;
  hasConversation: boolean;
  done?: { at: number; by: string };
  /** Absent if it came to the inbox alone. */
  delivery?: Delivery;
  /** For operators only. */
  origin?: { thread: string; run: string };
}

/** `GET /v1/admin/handovers?state=open|done&cursor=&limit=`, newest first. */
export interface HandoverList {
  handovers: Handover[];
  /** How many of the site's are open. */
  open: number;
  next?: string;
}
