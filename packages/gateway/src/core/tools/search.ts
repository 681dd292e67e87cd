// For an agent with more tools than a prompt should hold: the model searches them, and is offered what it has found.
import MiniSearch from 'minisearch';
import { z } from 'zod';
import { head, shortened } from '../util/json.ts';
import { toSchema } from './schema.ts';
import type { ReadyTool } from './tool.ts';

/** Of one search's matches, so many are offered in full, and so many more are named. */
const [loadedAtOnce, namedAtOnce] = [5, 15];
/** What stays on offer in a thread. The oldest go first. */
const [mostFound, foundChars] = [20, 40_000];
const topicsChars = 1200;

const schema = toSchema(
  z.object({ query: z.string().min(1).max(300).describe('A few words for one action, or names of tools.') }),
);

const tokenize = (text: string): string[] =>
  text.replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

const fillers = new Set('a an the of to for in on at by and or from with all is that this its'.split(' '));

/** A document and a model seldom choose the same verb. */
const synonyms = new Map(
  [
    'edit update change modify patch',
    'delete remove',
    'create add new',
    'get read fetch retrieve show',
    'search find',
    'my me current authenticated',
    'repo repository',
    'org organization organisation',
  ].flatMap((line) => line.split(' ').map((word, _, [first]) => [word, first as string])),
);

/** An API seldom has an operation for these: they are changes of a field. */
const edits = /\b(close|reopen|rename|assign|set|mark|move)\b/i;

function processTerm(term: string): string | undefined {
  const word = term.toLowerCase();
  if (fillers.has(word)) return undefined;
  const singular = word.replace(/(?<=...)ies$/, 'y').replace(/(?<=ch|sh|x|ss|us)es$|(?<=..[^su])s$/, '');
  return synonyms.get(singular) ?? singular;
}

const summaryOf = ({ definition }: ReadyTool): string =>
  head(definition.description.split('\n', 1)[0] ?? '', 120);

const termsOf = (text: string): Set<string> =>
  new Set(tokenize(text).flatMap((word) => processTerm(word) ?? []));

function rankerOf(tools: ReadyTool[]): (query: string) => ReadyTool[] {
  const entries = tools.map((tool, id) => ({
    id,
    name: termsOf(tool.name.replace(/^.*?__/, '')),
    summary: termsOf(summaryOf(tool).split('. ', 1)[0] ?? ''),
    rest: termsOf(
      [
        tool.name,
        tool.definition.description,
        ...(tool.catalogue?.topics ?? []),
        ...fieldsOf(tool.schema.json),
      ].join(' '),
    ),
  }));
  const index = new MiniSearch({
    fields: ['name', 'summary', 'rest'],
    stringifyField: (terms: Set<string>) => [...terms].join(' '),
    searchOptions: { prefix: (term) => term.length > 3, fuzzy: (term) => term.length > 5 && 1 },
  });
  index.addAll(entries);
  return (query) => {
    const asked = termsOf(edits.test(query) ? `${query} edit` : query);
    const shareAsked = (terms: Set<string>): number => terms.intersection(asked).size / (terms.size || 1);
    // "List issues" is also in "List an issue's attachments", so a tool that says little else comes first.
    const boostDocument = (id: number): number => {
      const { name, summary } = entries[id] as (typeof entries)[number];
      return 0.5 + shareAsked(name) + shareAsked(summary);
    };
    return index
      .search([...asked].join(' '), { boostDocument })
      .map(({ id }) => tools[id as number] as ReadyTool);
  };
}

/** By the first of the tools, so that an index goes with them. */
const rankers = new WeakMap<ReadyTool, { tools: ReadyTool[]; rank: ReturnType<typeof rankerOf> }>();

function ranked(tools: ReadyTool[], query: string): ReadyTool[] {
  const first = tools[0] as ReadyTool;
  let known = rankers.get(first);
  if (known?.tools.length !== tools.length || known.tools.some((tool, at) => tool !== tools[at]))
    rankers.set(first, (known = { tools, rank: rankerOf(tools) }));
  return known.rank(query);
}

const fieldsOf = ({ properties }: { properties?: unknown }): string[] =>
  Object.entries(properties ?? {}).flatMap(([name, field]) => [
    name,
    ...Object.keys(field?.properties ?? {}),
  ]);

/** Such as "shop (212 tools: orders, customers)", for each catalogue. */
function overviewOf(tools: ReadyTool[]): string {
  const groups = Map.groupBy(tools, ({ catalogue }) => catalogue?.name ?? 'general');
  const lines = [...groups].map(([name, group]) => {
    const topics = group.flatMap((tool) =>
      tool.catalogue?.topics?.length ? tool.catalogue.topics : tokenize(tool.name.replace(/^.*?__/, '')),
    );
    const commonest = [...Map.groupBy(topics, (topic) => topic)].toSorted(
      ([, a], [, b]) => b.length - a.length,
    );
    const words = commonest.map(([topic]) => topic).join(', ');
    const room = topicsChars / Math.max(2, groups.size);
    return `${name} (${group.length} tools: ${shortened(words, room)})`;
  });
  return lines.join('; ');
}

export class ToolSearch {
  readonly name: string = 'find_tools';
  readonly schema = schema;
  readonly description: string;
  /** The tools to offer in full. */
  readonly listed: ReadyTool[];
  readonly #tools: Map<string, ReadyTool>;
  readonly #hidden: ReadyTool[];

  /** The agent's own tools are listed first, and then its catalogues from the smallest up, each whole or not at all. */
  constructor(tools: Map<string, ReadyTool>, found: string[], most: { catalogued: number; all: number }) {
    const own = [...tools.values()].filter(({ catalogue }) => !catalogue).slice(0, most.all);
    const listed = new Set(own);
    const room = Math.min(most.all, own.length + most.catalogued);
    const catalogues = Map.groupBy(
      tools.values().filter(({ catalogue }) => catalogue),
      ({ catalogue }) => catalogue?.name,
    );
    for (const group of [...catalogues.values()].toSorted((a, b) => a.length - b.length))
      if (listed.size + group.length <= room) for (const tool of group) listed.add(tool);

    this.#tools = tools;
    this.#hidden = [...tools.values()].filter((tool) => !listed.has(tool));
    this.listed = [...new Set([...listed, ...found.flatMap((name) => tools.get(name) ?? [])])];
    while (tools.has(this.name)) this.name += '_';
    this.description =
      `Search the tools that are not listed here: ${overviewOf(this.#hidden)}. The best matches are then yours to call. ` +
      'Search before you say that something cannot be done, once for each action, in the language of these names. It is no step of a plan.';
  }

  /** The names of the tools to offer from now on, and what to tell the model. */
  find(query: string): { names: string[]; text: string } {
    const asked = new Set(query.split(/[\s,]+/));
    const named = this.#hidden.filter(({ name }) => asked.has(name));
    const matches = named.length > 0 ? named : ranked(this.#hidden, query);
    if (matches.length === 0)
      return { names: [], text: 'No tool matches. Try other words, or say that it cannot be done.' };
    const loaded = matches.slice(0, named.length > 0 ? namedAtOnce : loadedAtOnce);
    const others = matches.slice(loaded.length, loaded.length + namedAtOnce);
    const list = (tools: ReadyTool[]): string =>
      tools.map((tool) => `\n- ${tool.name}: ${summaryOf(tool)}`).join('');
    return {
      names: loaded.map(({ name }) => name),
      text: `You can now call:${list(loaded)}${others.length > 0 ? `\nTo get one of these, search for its name:${list(others)}` : ''}`,
    };
  }

  /** A thread's found tools, after a turn that has found or called these. Their order changes only when some must go, since caches depend on it. */
  keep(found: string[], used: string[]): string[] {
    const wanted = new Set(used);
    const hidden = new Set(this.#hidden.map(({ name }) => name));
    const all = [...new Set([...found, ...wanted])].filter((name) => hidden.has(name));
    let room = foundChars;
    const staying = [...wanted, ...all.filter((name) => !wanted.has(name)).toReversed()]
      .filter((name) => hidden.has(name))
      .slice(0, mostFound)
      .filter((name) => {
        const { definition, schema: input } = this.#tools.get(name) as ReadyTool;
        room -= definition.description.length + JSON.stringify(input.json).length;
        return room >= 0 || wanted.has(name);
      });
    return all.filter((name) => staying.includes(name));
  }
}
