// Which of the matches the model gets, and how much of each.
import type { Db } from '../../../core/store/database.ts';
import type { Passage } from '../passage.ts';
import type { Sought } from './query.ts';
import { bestFirst, type Match } from './rank.ts';
import { termsOf } from './terms.ts';
import type { Entry, Page } from './word-index.ts';

/** So many results are whole. The others are cut to their best part. */
const whole = 2;
const excerptChars = 600;
const repeatShare = 0.6;
/** Of the best score. What is further behind would only cost tokens. */
const leastShare = 0.3;

/** Each further passage of a page counts for less, so that the results are of several pages unless one is far ahead. */
export function choose(matches: Match[], limit: number): Entry[] {
  const taken = new Map<Page, number>();
  const discounted = matches.map(({ entry, score }) => {
    const earlier = taken.get(entry.page) ?? 0;
    taken.set(entry.page, earlier + 1);
    return { entry, score: score * repeatShare ** earlier };
  });
  const least = (matches[0]?.score ?? 0) * leastShare;
  return discounted
    .filter(({ score }) => score >= least)
    .toSorted(bestFirst)
    .slice(0, limit)
    .map(({ entry }) => entry);
}

/** The run of whole sentences that has most of the query. */
function excerpt(text: string, query: Sought[], weights: number[]): string {
  if (text.length <= excerptChars) return text;
  const sentences = text.split(/(?<=[.!?؟] |[。！？\n])/);
  const forms = sentences.map((sentence) => termsOf(sentence).flat());
  let best = { from: 0, to: sentences.length, score: -1 };
  for (let from = 0, to = 0; to < sentences.length; from++) {
    to = Math.max(to, from + 1);
    while (to < sentences.length && sentences.slice(from, to + 1).join('').length <= excerptChars) to++;
    const inside = forms.slice(from, to).flat();
    const score = query.reduce(
      (sum, sought, at) => sum + (inside.some((form) => sought.forms.has(form)) ? weights[at]! : 0),
      0,
    );
    if (score > best.score) best = { from, to, score };
  }
  const part = sentences.slice(best.from, best.to).join('').trim();
  return `${best.from > 0 ? '… ' : ''}${part}${best.to < sentences.length ? ' …' : ''}`;
}

export async function passagesOf(
  db: Db,
  entries: Entry[],
  query: Sought[],
  weights: number[],
): Promise<Passage[]> {
  const rows = await Promise.all(
    entries.map(({ page, n }) =>
      db
        .selectFrom('knowledge_passages')
        .select(['url', 'title', 'heading', 'anchor', 'text'])
        .where('source', '=', page.source)
        .where('url', '=', page.url)
        .where('n', '=', n)
        .execute(),
    ),
  );
  return rows
    .flat()
    .map((row, at) => ({ ...row, text: at < whole ? row.text : excerpt(row.text, query, weights) }));
}
