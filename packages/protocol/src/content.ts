// What editors write for an agent, and the replies of their routes.

export interface ShortAnswer {
  id: string;
  question: string;
  answer: string;
  /** A page to read more on. */
  url?: string;
}

/** What one site's editors have set for one agent. */
export interface Content {
  /** Absent while they have left the config's as they are. */
  instructions?: string;
  greeting?: string;
  starters: string[];
  /** The starters also take the place of those that a page sets. */
  everywhere?: boolean;
  /** Pages, sections or sitemaps on the site's origins, which are read besides the config's. */
  sources: string[];
  /** The addresses of pages that no answer may use. */
  excluded: string[];
  answers: ShortAnswer[];
}

export type Stage = 'live' | 'draft';

/** Put before an editor's token, it makes their conversations a trial of that stage, in which no write runs. */
export const trialPrefix = (stage: Stage): string => `trial-${stage}:`;

/** In characters for a text, and in items for a list. */
export const contentLimits = {
  instructions: 20_000,
  greeting: 200,
  starter: 120,
  starters: 6,
  url: 1000,
  sources: 50,
  excluded: 100,
  question: 300,
  answer: 2000,
  answers: 500,
};

/** The unit in which editors' changes are merged: a field, or one answer. */
export type ContentPart = Exclude<keyof Content, 'answers'> | `answer:${string}`;

/** `from` is what the editor saw before they typed. A part that is not there has no value. */
export interface ContentChange {
  part: ContentPart;
  from?: unknown;
  to?: unknown;
}

/** `name` is absent once that user is erased. */
export interface Authorship {
  at: number;
  name?: string;
}

/** `GET /v1/admin/agents/:agent/content`, and the reply to every change of it. */
export interface Editing {
  /** Rises with every change of the draft or of what is live. */
  revision: number;
  draft: Content;
  live: Content;
  /** 0 until something is published. */
  version: number;
  saved?: Authorship;
  published?: Authorship;
  /** The config's. Absent if a function makes them, and then the editor's follow those. */
  instructions?: string;
  /** Where `sources` may be. */
  origins: string[];
  hasKnowledge: boolean;
}

/** `GET /v1/admin/agents/:agent/content/versions?before=`, newest first. */
export interface ContentHistory {
  versions: (Authorship & { version: number; restored?: number; changes: ContentChange[] })[];
  /** Pass it as `before`. */
  next?: number;
}

/** `GET /v1/admin/content`. */
export interface EditableAgents {
  agents: { id: string; title?: string }[];
}

export function partsOf({ answers, ...fields }: Content): Map<ContentPart, unknown> {
  const parts = [...Object.entries(fields), ...answers.map((answer) => [`answer:${answer.id}`, answer])];
  return new Map(parts as [ContentPart, unknown][]);
}

const answerFields = ['id', 'question', 'answer', 'url'];

/** Whatever the order of an answer's fields. */
export const isSamePart = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one, answerFields) === JSON.stringify(other, answerFields);

export function changesBetween(before: Content, after: Content): ContentChange[] {
  const [from, to] = [partsOf(before), partsOf(after)];
  return [...new Set([...from.keys(), ...to.keys()])]
    .map((part) => ({ part, from: from.get(part), to: to.get(part) }))
    .filter((change) => !isSamePart(change.from, change.to));
}

export function withChanges(content: Content, changes: Iterable<ContentChange>): Content {
  const parts = partsOf(content);
  for (const { part, to } of changes) parts.set(part, to);
  const changed: Content = { starters: [], sources: [], excluded: [], answers: [] };
  for (const [part, value] of parts) {
    if (value === undefined) continue;
    if (part.startsWith('answer:')) changed.answers.push(value as ShortAnswer);
    else Object.assign(changed, { [part]: value });
  }
  return changed;
}

/** Of these changes, those that would overwrite nothing that their author has not seen. */
export function unopposed(content: Content, changes: ContentChange[]): ContentChange[] {
  const parts = partsOf(content);
  return changes.filter(({ part, from }) => isSamePart(parts.get(part), from));
}
