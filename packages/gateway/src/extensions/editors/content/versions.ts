// The draft and the published versions of one site's agent.
import {
  changesBetween,
  unopposed,
  withChanges,
  type AuditFacts,
  type Authorship,
  type Content,
  type ContentHistory,
  type Editing,
} from '@agent-run/protocol';
import type { User } from '../../../core/config/types.ts';
import { ownerId } from '../../../core/identity/tokens.ts';
import { noContent } from '../../../core/settings/content.ts';
import { appendAudit } from '../../../core/store/audit-chain.ts';
import { count } from '../../../core/store/counters.ts';
import type { Db } from '../../../core/store/database.ts';
import type { Tables } from '../../../core/store/tables.ts';
import { minute } from '../../../core/util/durations.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { displayName } from '../../../shared/names.ts';
import { draftVersion, rowAt, rowsOf, type Subject } from './read.ts';

type Row = Tables['contents'];
export type State = Pick<Editing, 'revision' | 'draft' | 'live' | 'version' | 'saved' | 'published'>;

/** What a request makes of the state. `live` is published as a new version. */
export interface Decision {
  action: Extract<AuditFacts['action'], `content.${string}`>;
  draft: Content;
  live?: Content;
  restored?: number;
}

const keptVersions = 100;
const versionsPerPage = 20;
/** The console saves as the editor types, so the trail gets one entry for a stretch of work on the same parts. */
const stretchMs = 10 * minute;

const { revision: _, ...original } = noContent;
const contentOf = (row?: Row): Content => (row ? (JSON.parse(row.json) as Content) : original);
const authorshipOf = (row: Row): Authorship => ({ at: row.saved_at, name: row.author_name ?? undefined });

export async function readState(db: Db, subject: Subject): Promise<State> {
  // One statement, so that the two rows belong together.
  const [draft, live] = await rowsOf(db, subject)
    .where((row) =>
      row('version', '=', draftVersion).or('version', '=', rowAt(db, subject, 'live').select('version')),
    )
    .orderBy('version')
    .selectAll()
    .execute();
  return {
    revision: draft?.revision ?? 0,
    draft: contentOf(draft),
    live: contentOf(live),
    version: live?.version ?? 0,
    saved: draft?.revision ? authorshipOf(draft) : undefined,
    published: live && authorshipOf(live),
  };
}

/** Decides on the latest state, and stores the outcome with its audit entry. Editors take turns, on any instance. */
export function update(
  database: Db,
  subject: Subject,
  user: User,
  decide: (state: State, db: Db) => Decision | Promise<Decision>,
): Promise<State> {
  return database.transaction().execute(async (db) => {
    const at = Date.now();
    const blank = { ...subject, version: draftVersion, revision: 0, saved_at: at };
    // Writing the draft's row locks it.
    await db
      .insertInto('contents')
      .values({ ...blank, json: JSON.stringify(original) })
      .onConflict((on) => on.columns(['site', 'agent', 'version']).doUpdateSet({ version: draftVersion }))
      .execute();
    const state = await readState(db, subject);
    const { action, draft, live, restored } = await decide(state, db);
    const changes = live ? changesBetween(state.live, live) : changesBetween(state.draft, draft);
    if (changes.length === 0) return state;

    const stamp = {
      revision: state.revision + 1,
      saved_at: at,
      author: ownerId(user),
      author_name: displayName(user),
    };
    await db
      .updateTable('contents')
      .where((row) => row.and({ ...subject, version: draftVersion }))
      .set({ ...stamp, json: JSON.stringify(draft) })
      .execute();
    const version = live && state.version + 1;
    if (version) {
      await db
        .insertInto('contents')
        .values({ ...subject, ...stamp, version, restored, json: JSON.stringify(live) })
        .execute();
      // One more stays, which the oldest on show is compared with.
      await db
        .deleteFrom('contents')
        .where((row) => row.and({ ...subject }))
        .where((row) => row.between('version', 1, version - keptVersions - 1))
        .execute();
    }

    const parts = [...new Set(changes.map(({ part }) => part.replace(/:.*/, 's')))];
    const stretch = `editing ${JSON.stringify([subject, user.id, state.version, parts])}`;
    if (action !== 'content.changed' || (await count(db, stretch, 1, at + stretchMs)).amount === 1) {
      const actor = { kind: 'staff', id: user.id } as const;
      await appendAudit(db, [{ at, ...subject, action, actor, content: { parts, version, restored } }]);
    }
    return readState(db, subject);
  });
}

/** Makes an earlier version live again. The draft follows, except where it has changes of its own. */
export async function goBack(
  state: State,
  { version }: { version: number },
  db: Db,
  subject: Subject,
): Promise<Decision> {
  const row = await rowsOf(db, subject).where('version', '=', version).selectAll().executeTakeFirst();
  if (!row) throw new Refusal(404, 'unknown_version', `There is no version ${version}, or it is too old.`);
  const live = version === draftVersion ? original : contentOf(row);
  const following = unopposed(state.draft, changesBetween(state.live, live));
  return { action: 'content.restored', draft: withChanges(state.draft, following), live, restored: version };
}

export async function readHistory(db: Db, subject: Subject, before?: number): Promise<ContentHistory> {
  let query = rowsOf(db, subject).where('version', '>', draftVersion);
  if (before) query = query.where('version', '<', before);
  const rows = await query
    .orderBy('version', 'desc')
    .limit(versionsPerPage + 1)
    .selectAll()
    .execute();
  const contents = rows.map(contentOf);
  const versions = rows
    .filter(({ version }, index) => version === 1 || index < rows.length - 1)
    .slice(0, versionsPerPage)
    .map((row, index) => ({
      ...authorshipOf(row),
      version: row.version,
      restored: row.restored ?? undefined,
      changes: changesBetween(contents[index + 1] ?? original, contents[index] as Content),
    }));
  return { versions, next: rows.length > versionsPerPage ? versions.at(-1)?.version : undefined };
}
