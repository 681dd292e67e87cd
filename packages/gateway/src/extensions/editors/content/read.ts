import type { Content, Stage } from '@agent-run/protocol';
import { noContent, type ContentSource } from '../../../core/settings/content.ts';
import type { Db } from '../../../core/store/database.ts';

/** A site's agent. */
export interface Subject {
  site: string;
  agent: string;
}

export const draftVersion = 0;

export const rowsOf = (db: Db, { site, agent }: Subject) =>
  db.selectFrom('contents').where('site', '=', site).where('agent', '=', agent);

/** The draft's row is written before any other, and again with each. */
export const rowAt = (db: Db, subject: Subject, stage: Stage) =>
  rowsOf(db, subject)
    .where('version', stage === 'draft' ? '=' : '>', draftVersion)
    .orderBy('version', 'desc')
    .limit(1);

const parsed = new WeakMap<Db, Map<string, Content & { revision: number }>>();

/** Asks the store every time, which is how all instances follow a change at once. Only the parsing is saved. */
export const readContent: ContentSource = async ({ db }, agent, site, stage) => {
  const row = rowAt(db, { site, agent }, stage);
  const latest = await row.select('revision').executeTakeFirst();
  if (!latest) return noContent;
  const known = parsed.get(db) ?? new Map<string, Content & { revision: number }>();
  const key = JSON.stringify([site, agent, stage]);
  let content = known.get(key);
  if (content?.revision !== latest.revision) {
    const { json, revision } = await row.select(['json', 'revision']).executeTakeFirstOrThrow();
    content = { ...(JSON.parse(json) as Content), revision };
    parsed.set(db, known.set(key, content));
  }
  return content;
};
