// A site's assistant, as `agent-run init --site` makes one.
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import type { Agent } from 'agent-run/gateway';
import { createRuleModel } from '../model/model.ts';
import { latestExchange, transcriptOf, type Call, type Outcome } from '../model/transcript.ts';
import { literal } from '../model/writing/markdown.ts';

interface Found {
  passages: { title: string; url?: string; text: string }[];
  note?: string;
}

const offer = 'Shall I pass your question on to our team?';
const wantsPerson = /\b(talk|speak|write|chat) (to|with)\b|\b(a person|a human|real person|contact you)\b/i;
const agrees = /^\W*(yes|yeah|yep|ok(ay)?|sure|please( do)?)\b[\w\s,]{0,12}\W*$/i;
const isSmallTalk = /^\W*(hi|hello|hey|thanks?( you)?|no(,? thanks?( you)?)?|bye)\W*$/i;

const questionsIn = (prompt: LanguageModelV4Prompt): string[] =>
  transcriptOf(prompt).flatMap((entry) =>
    entry.type === 'message' && ![agrees, isSmallTalk, wantsPerson].some((kind) => kind.test(entry.text))
      ? entry.text
      : [],
  );

function afterHandover({ state }: Outcome): string {
  if (state === 'done') return 'Your question is with our team. Is there anything else that I can look up?';
  return state === 'failed' ? 'Sorry, that could not be sent.' : 'All right, nothing was sent.';
}

const filler =
  /^(the|and|for|you|your|our|can|could|does|did|how|what|when|where|which|who|why|are|was|has|have|will|would|should|much|many|there|this|that|with|from|about|any|some|need|want|please|tell|get|its)$/;
const stemsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}{3,}/gu) ?? []).flatMap((word) =>
    filler.test(word) ? [] : word.replace(/(ing|ed|s)$/, '').slice(0, 4),
  );

/** A real model sees when a passage shares only a word with the question. This one counts. */
function answers(question: string, { title, text }: Found['passages'][number]): boolean {
  const [asked, found] = [stemsOf(question), stemsOf(`${title} ${text}`)];
  return asked.filter((stem) => found.some((each) => each.startsWith(stem))).length >= asked.length / 2;
}

function afterSearch(question: string, outcome: Outcome): string {
  if (outcome.state !== 'done') return `I could not search the help pages. ${offer}`;
  const { passages, note } = outcome.output as Found;
  const best = passages.find((passage) => answers(question, passage));
  if (!best && note?.includes('not been read'))
    return 'I am still reading the help pages. Please ask again in a moment.';
  if (!best) return `Our help pages do not seem to cover that. ${offer}`;
  const lines = best.text
    .split(/\n+/)
    .map((line) => line.replace(/^(- |\d+\. )?(.*)/, (_, mark = '', rest) => mark + literal(rest)));
  return `${lines.join('\n\n')} ${outcome.cite}`;
}

/** It cannot put things in its own words, so it quotes the first passage that fits. */
function respond(prompt: LanguageModelV4Prompt, mayCall: boolean): Call[] | string {
  const { text, last } = latestExchange(prompt);
  if (last) return last.tool === 'hand_over' ? afterHandover(last.outcome) : afterSearch(text, last.outcome);
  const wasOffered = JSON.stringify(prompt.findLast(({ role }) => role === 'assistant') ?? '').includes(
    offer,
  );
  if (mayCall && (wantsPerson.test(text) || (wasOffered && agrees.test(text))))
    return [{ tool: 'hand_over', input: { question: (questionsIn(prompt).at(-1) ?? text).slice(0, 4000) } }];
  if (!mayCall || isSmallTalk.test(text) || agrees.test(text))
    return 'Ask me about shipping, returns, the warranty or caring for your gear, or ask for a person.';
  return [{ tool: 'search_knowledge', input: { query: text.slice(0, 500) } }];
}

/** `url` is where the demo listens, since the pages are read over HTTP. */
export const createHelper = (url: string, model?: string): Agent => ({
  title: 'Copperline help',
  instructions:
    'You help the customers of Copperline, a shop that sells coffee gear. Answer briefly. When the help pages do not cover a question, say so, and offer to pass it on to the team.',
  model: model ?? createRuleModel({ respond }),
  access: 'public',
  knowledge: { site: `${url}/help`, requestsPerSecond: 50 },
  // Whoever tries the demo is one visitor at one address.
  handover: { visitors: { perVisitor: 50, perAddress: 100 } },
});
