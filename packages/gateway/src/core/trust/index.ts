import type { Check } from '@agent-run/protocol';
import { traceFigures } from './figures.ts';
import { findCitations } from './text/citations.ts';
import { withoutAddresses, withoutCode } from './text/literals.ts';
import type { Checked, Evidence } from './types.ts';
import { atOnce, inTurns, type Work } from './work.ts';

const MOST_LISTED = 5;

function listed(items: string[]): string {
  const distinct = [...new Set(items)];
  const more = distinct.length - MOST_LISTED;
  return distinct.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function check(name: string, total: number, failed: number, detail: string): Check[] {
  return total > 0 ? [{ name, passed: failed === 0, detail, total, failed }] : [];
}

function checkCitations(text: string, { sources }: Evidence): Check[] {
  const succeeded = new Set(sources.filter((source) => source.succeeded).map(({ cite }) => cite));
  const citations = findCitations(text);
  const broken = citations.filter(({ cite }) => !succeeded.has(cite)).map(({ cite }) => `[${cite}]`);
  const detail =
    broken.length > 0
      ? `No step that succeeded stands behind ${listed(broken)}.`
      : 'Every citation points to a step that succeeded.';
  return check('citations', citations.length, broken.length, detail);
}

function* checking(answer: string, evidence: Evidence): Work<Checked> {
  const text = withoutAddresses(withoutCode(answer));
  const { total, untraced, proposed, gaveUp } = yield* traceFigures(answer, text, evidence);
  let detail = 'Every figure was found in the results or your words, or follows from them.';
  if (gaveUp && untraced.length > 0) detail = 'There was too much to check, so some figures were not traced.';
  else if (untraced.length > 0)
    detail = `Not found in the results: ${listed(untraced.map(({ start, end }) => answer.slice(start, end)))}.`;
  if (proposed > 0)
    detail += ` ${proposed === 1 ? 'One figure is' : `${proposed} figures are`} the assistant's own suggestion and could not be checked.`;
  return {
    checks: [...checkCitations(text, evidence), ...check('figures', total, untraced.length, detail)],
    marks: untraced,
  };
}

/** Checks an answer's citations and figures. A check is left out when the answer has nothing of its kind. */
export const checkAnswer = (answer: string, evidence: Evidence): Checked =>
  atOnce(checking(answer, evidence));

/** The same for a server: a large result takes a while to read, and other requests go on meanwhile. */
export const checkAnswerInTurns = (
  answer: string,
  evidence: Evidence,
  signal?: AbortSignal,
): Promise<Checked> => inTurns(checking(answer, evidence), signal);
