import { withChanges, type Content, type ContentHistory } from '@agent-run/protocol';
import type { Draft } from './draft.ts';

export const versionName = (version: number): string =>
  version ? `Version ${version}` : 'The original setup';

export const readVersions = (draft: Draft, before?: number | string): Promise<ContentHistory> =>
  draft.api.json(draft.path('content/versions'), { query: { before } });

/** Undoes the later versions' changes, from what is live. */
export async function contentAt(draft: Draft, wanted: number): Promise<Content> {
  if (wanted === 0) return { starters: [], sources: [], excluded: [], answers: [] };
  let { live: content, version: at } = draft.state;
  while (at > wanted) {
    const { versions } = await readVersions(draft, at + 1);
    if (versions.length === 0) throw new Error('That version is too old to go back to.');
    for (const { version, changes } of versions.filter((one) => one.version > wanted)) {
      content = withChanges(
        content,
        changes.map(({ part, from }) => ({ part, to: from })),
      );
      at = version - 1;
    }
  }
  return content;
}
