// A tool is handed only its documented context. An extension's tool trades that in here for the few things more that it needs.
import type { AuditFacts, EventOf, Fault } from '@agent-run/protocol';
import type { Limits } from '../config/limits.ts';
import type { LookupContext, ToolContext } from '../config/types.ts';
import type { Db } from '../store/database.ts';
import type { Hide } from '../util/hide.ts';
import type { Log } from '../util/log.ts';
import type { ReadyTool } from './tool.ts';

/** A program on the user's side that claims calls from the log and runs them. */
export interface Client {
  from: EventOf<'tool.requested'>['from'];
  /** For a call that none has claimed in time. */
  gone: Fault;
  /** It signs in by itself, with a token that lacks the claims and the credential of the page's. */
  hasOwnToken?: boolean;
}

/**
 * `look` only asks whether a call would pass. The others are counted apart, so that the last call can be taken back too,
 * and one that is put to staff as a `request` does not count twice.
 */
export type Use = 'look' | 'call' | 'undo' | 'request';

export type Write = (db: Db) => Promise<unknown>;

/** What an extension's `preview`, `undo.run` and `cancel` can have. */
export interface ExtensionLookup extends LookupContext {
  thread: string;
  run: string;
  step: string;
  limits: Limits;
  /** Adds the thread's and the run's id. */
  log: Log;
  /** Takes the user's credential out of a value. What a tool returns, throws, reports or logs here passes it anyway. */
  hide: Hide;
  progress: ToolContext['progress'];
  /** Wraps each further call that changes the world: an instance that froze may have lost the run. */
  guard: <Result>(enter: () => Promise<Result>) => Promise<Result>;
  /** Counts a visitor's use of a tool against its rate, and throws once that is used up. */
  admitUse: (tool: ReadyTool, use: Use) => Promise<void>;
  /** Whether long work should hand over: the gateway is closing, or the credential has run out. */
  isLeaving: () => boolean;
  /** Waits out an outage. */
  read: <Result>(query: (db: Db) => Promise<Result>) => Promise<Result>;
  /** Stores with the thread. Rejects, storing nothing, once the step was stopped, taken over or erased. */
  write: (writes: Write[], durable?: boolean) => Promise<void>;
  /** Stores even then. For what is known to have happened, and only to update rows that exist. */
  writeLate: (writes: Write[]) => Promise<void>;
  /** Adds an entry about this step to the audit trail. */
  audit: (facts: Pick<AuditFacts, 'action' | 'tool' | 'risk' | 'batch' | 'lines'>) => Promise<void>;
  /** Only in an undo: has a client run one of its functions, once. */
  undoOnClient?: (client: Client, call: { tool: string; input: unknown }) => Promise<unknown>;
  /** The trail's keyed digest of these texts. */
  auditDigest: (texts: AsyncIterable<string>) => Promise<string>;
}

/** What an extension's `run` can have. */
export interface ExtensionContext extends ExtensionLookup, ToolContext {
  /** The last checkpoint. It outlasts a suspension, a restart and a retry. */
  state: any;
  /** The person's reply, on the run that follows a suspension with a question, until the next checkpoint. */
  reply?: { value: unknown };
  /** What this tool's steps keep for each other in the thread. */
  threadState?: string;
  /** Stores where the work stands; null forgets it. A `resumable` tool that has a checkpoint is run again after a restart. */
  checkpoint: (state: unknown, threadState?: string) => Promise<void>;
  /** Sets the text that the step shows while it runs. */
  stream: (text: string) => void;
  /** Why a long tool should suspend: the person has asked for a pause, or has written a message that the model must read. */
  interruption: () => Promise<'pause' | 'message' | undefined>;
  /** Has a client run this call, once, and gives its result. */
  runOnClient: (client: Client) => Promise<unknown>;
  /** Makes the step undoable from now on, even if it then fails: some of its work is done. */
  offerUndo: () => Promise<void>;
}

export const asItIs: Hide = (value) => value;

/** Only a user who has a credential has that field. */
const callerOf = ({ user, credential }: LookupContext): Omit<LookupContext, 'signal'> =>
  credential ? { user, credential } : { user };

const wider = new WeakMap<LookupContext, ExtensionLookup>();

/** The context for a tool's `preview` or `undo.run`. */
export function lookupFor(whole: ExtensionLookup, signal: AbortSignal): LookupContext {
  const context = { ...callerOf(whole), signal };
  wider.set(context, { ...whole, signal });
  return context;
}

/** The context for a tool's `run`. */
export function contextFor(whole: ExtensionLookup & ToolContext): ToolContext {
  const { signal, idempotencyKey, hide } = whole;
  const context: ToolContext = {
    ...callerOf(whole),
    signal,
    progress: (progress) => whole.progress(hide(progress)),
    ask: (question) => whole.ask(hide(question)),
    idempotencyKey,
    keepForUndo: (data) => whole.keepForUndo(hide(data)),
  };
  wider.set(context, { ...whole, ...context });
  return context;
}

/** Works on the very object that the tool was handed. A batch's row has only what an `ExtensionLookup` has. */
export function extended(context: ToolContext): ExtensionContext;
export function extended(context: LookupContext): ExtensionLookup;
export function extended(context: LookupContext): ExtensionLookup {
  return wider.get(context) as ExtensionLookup;
}
