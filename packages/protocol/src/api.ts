import type { Run } from './state.ts';
import { answerOf, statusOf, type Status } from './status.ts';
import { trustOf, type Trust } from './trust.ts';
import { changesOf, type Change } from './undo.ts';

export const threadIdPattern = /^[A-Za-z0-9_-]{16,64}$/;

export interface RunSnapshot extends Run {
  status: Status;
  trust?: Trust;
  /** Markdown; empty until there is some. */
  answer: string;
  changes: Change[];
}

/** `GET /v1/threads/:thread`. It is also a `Thread`, so `apply` goes on from it. */
export interface ThreadSnapshot {
  id: string;
  agent: string;
  title: string;
  seq: number;
  runs: RunSnapshot[];
  /** There are runs before these: ask again with `before` set to the first one's id. */
  earlier: boolean;
}

export interface ThreadSummary {
  id: string;
  agent: string;
  title: string;
  updatedAt: number;
  /** Of the latest run. */
  status: Status;
  /** The latest run waits for the person. */
  waiting: boolean;
}

/** `GET /v1/threads`, newest first. Pass `next` as `cursor` for the following page. */
export interface ThreadList {
  threads: ThreadSummary[];
  next?: string;
}

export interface AttachmentRules {
  maxFiles: number;
  maxBytes: number;
  /** Media types and endings, as for a file input's `accept`. */
  types: string[];
}

/** `GET /v1/agents`. */
export interface AgentList {
  agents: {
    id: string;
    title?: string;
    access: 'public' | 'signed-in';
    attachments?: AttachmentRules;
    /** The agent takes tools from `agent-run bridge`. */
    bridge?: boolean;
    /** The agent only searches a site and hands over, so its steps are of no interest to a reader. */
    helpOnly?: boolean;
    /** What the site's editors have published. */
    greeting?: string;
    starters?: string[];
    /** Those starters also take the place of a page's own. */
    everywhere?: boolean;
  }[];
  /** The same for every token of one user. */
  user?: string;
}

export interface ApiError {
  error: { code: string; message: string };
}

export function snapshotOf(run: Run): RunSnapshot {
  return {
    ...run,
    status: statusOf(run),
    trust: trustOf(run),
    answer: answerOf(run)?.text ?? '',
    changes: changesOf(run),
  };
}
