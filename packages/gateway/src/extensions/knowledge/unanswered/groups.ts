import type { Unanswered } from '@agent-run/protocol';
import type { Db } from '../../../core/store/database.ts';
import { day } from '../../../core/util/durations.ts';
import { inTurns, type Work } from '../../../core/util/slices.ts';
import { termsOf } from '../search/terms.ts';

const most = { queries: 2000, groups: 100, variants: 5 };

interface Asked {
  query: string;
  count: number;
  at: number;
}

type Group = Unanswered['searches'][number];

/** Each word is its forms. Two queries are alike if they share two thirds of the longer one's words. */
function areAlike(one: string[][], other: string[][]): boolean {
  const shared = one.filter((forms) => other.some((others) => forms.some((form) => others.includes(form))));
  return 3 * shared.length >= 2 * Math.max(one.length, other.length);
}

function* grouped(queries: Asked[]): Work<Group[]> {
  const groups: { terms: string[][]; group: Group }[] = [];
  for (const { query, count, at } of queries) {
    const terms = termsOf(query);
    if (terms.length === 0) continue;
    const lastAt = at - (at % day);
    const group = groups.find((each) => areAlike(each.terms, terms))?.group;
    if (group) {
      Object.assign(group, { count: group.count + count, lastAt: Math.max(group.lastAt, lastAt) });
      if (group.variants.length < most.variants) group.variants.push(query);
    } else groups.push({ terms, group: { query, count, lastAt, variants: [] } });
    yield;
  }
  return groups.map(({ group }) => group);
}

export async function unansweredOf(db: Db, site: string, agent: string): Promise<Unanswered> {
  const queries = await db
    .selectFrom('knowledge_searches')
    .select(({ fn }) => ['query', fn.countAll<number>().as('count'), fn.max('at').as('at')])
    .where('site', '=', site)
    .where('agent', '=', agent)
    .where('found', 'is', null)
    .groupBy('query')
    .orderBy('count', 'desc')
    .orderBy(({ fn }) => fn.max('at'), 'desc')
    .limit(most.queries)
    .execute();
  const groups = await inTurns(grouped(queries));
  groups.sort((a, b) => b.count - a.count || b.lastAt - a.lastAt || a.query.localeCompare(b.query));
  return { searches: groups.slice(0, most.groups) };
}
