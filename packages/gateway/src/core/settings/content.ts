import type { Content, Stage } from '@agent-run/protocol';
import type { Db } from '../store/database.ts';
import type { Settings } from './settings.ts';

/**
 * What a site's editors have set for an agent: by default what is live, and with a user's `trial` what they should get.
 * Its `revision` changes whenever it does. It is shared between callers, who must not change it.
 */
export type ContentOf = (
  agent: string,
  site: string,
  stage?: Stage,
) => Promise<Content & { revision: number }>;

export type ContentSource = (
  gateway: { settings: Settings; db: Db },
  ...asked: Required<Parameters<ContentOf>>
) => ReturnType<ContentOf>;

export const noContent = { revision: 0, starters: [], sources: [], excluded: [], answers: [] };
