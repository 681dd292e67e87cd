import { contentLimits as most, type ContentChange, type ShortAnswer } from '@agent-run/protocol';
import { counted } from '../format.ts';

/** Fields have no `maxlength`, with which a browser would cut a long paste without a word. */
const excess = (what: string, text: string, limit: number): string | undefined =>
  text.length > limit ? `${what} is ${counted(text.length - limit, 'character')} too long.` : undefined;

function lackOfAnswer({ question, answer, url = '' }: ShortAnswer): string | undefined {
  if (!question.trim() || !answer.trim()) return 'A short answer needs both a question and an answer.';
  if (url && !(/^https?:\/\//.test(url) && URL.canParse(url))) return 'A link must start with https://';
  return (
    excess('A question', question, most.question) ??
    excess('An answer', answer, most.answer) ??
    excess('A link', url, most.url)
  );
}

const lackOfStarter = (text: string): string | undefined =>
  text.trim() ? excess('A suggested question', text, most.starter) : 'A suggested question is empty.';

/** Why the gateway would not take this change yet, in an editor's words. */
export function lackOf({ part, to }: ContentChange): string | undefined {
  if (to === undefined) return undefined;
  if (part === 'greeting') return excess('The greeting', to as string, most.greeting);
  if (part === 'instructions') return excess('The text of the instructions', to as string, most.instructions);
  if (part === 'starters') return (to as string[]).map(lackOfStarter).find(Boolean);
  return part.startsWith('answer:') ? lackOfAnswer(to as ShortAnswer) : undefined;
}
