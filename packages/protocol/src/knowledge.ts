// The replies of `/v1/admin/agents/:agent/knowledge`. Each `cause` and `problem` is a plain sentence.

export type PageState = 'read' | 'skipped' | 'failed';

/** With the number of its pages in each state. */
export interface SourceStatus extends Record<PageState, number> {
  id: string;
  kind: 'site' | 'sitemap' | 'folder' | 'page';
  /** Of a folder, its `baseURL` or else only its name. */
  address: string;
  /** An editor has added it, to the draft or to what is live. */
  own: boolean;
  /** `failed`: the last reading did, and the pages of the one before are still used. */
  state: 'waiting' | 'reading' | 'ready' | 'failed';
  /** Addresses of the latest reading. `total` grows as links are found. */
  done: number;
  total: number;
  /** When a reading last came to its end. */
  readAt?: number;
  /** Why it failed, or why pages are missing though it is ready. */
  problem?: string;
}

/** `GET …/knowledge`, and the reply to `POST …/knowledge/refresh` without a `url`. */
export interface KnowledgeStatus {
  sources: SourceStatus[];
}

export interface KnowledgePage {
  /** A path, for a file of a folder without `baseURL`. */
  url: string;
  title: string;
  state: PageState;
  cause?: string;
  /** Answers can use it. A page that fails for now keeps its earlier text. */
  isSearched: boolean;
  checkedAt: number;
}

/** `GET …/knowledge/pages?state=&q=&after=&limit=`, by address. */
export interface KnowledgePages {
  pages: KnowledgePage[];
  /** Pass it as `after`. */
  next?: string;
}

/** The reply to `POST …/knowledge/refresh` with a `url`. */
export interface RefreshedPage extends Pick<KnowledgePage, 'url' | 'state' | 'cause'> {
  /** The page could not be fetched, so whatever text it had is still searched. Ask again later. */
  isStale?: true;
}

/** `GET …/knowledge/unanswered`: searches that no answer came of, grouped, the most frequent first. */
export interface Unanswered {
  /** `lastAt` is the start of a UTC day, since an exact time could tell who asked. */
  searches: { query: string; count: number; lastAt: number; variants: string[] }[];
}
