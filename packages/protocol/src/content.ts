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
  /** Pages, sections or sitemaps on the site's origins, which are read besides the config's. */
  sources: string[];
  /** A page whose address starts with one of these is used in no answer. */
  excluded: string[];
  answers: ShortAnswer[];
}

export type Stage = 'live' | 'draft';

/** Put before an editor's token, it makes their conversations a trial of that stage, in which no write runs. */
export const trialPrefix = (stage: Stage): string => `trial-${stage}:`;
