import { day, minute } from '../util/durations.ts';

export const defaultLimits = {
  // Rates and budgets
  /** Messages and retries of one user. */
  runsPerMinute: 20,
  /** A user's other commands. Stop is never refused. Unless it is set, it rises with `runsPerMinute`. */
  commandsPerMinute: 600,
  /** A user's open streams. Unless it is set, it rises with `runsPerMinute`. */
  streamsPerUser: 100,
  /** Visitors' messages from one address, or one IPv6 /64. */
  runsPerMinutePerAddress: 60,
  /** New visitors from one address. */
  visitorsPerHour: 60,
  /** `DELETE /v1/me`, by one user or by the visitors at one address. */
  erasuresPerHour: 5,
  /** One user's model tokens, retries and stopped calls included. Cached input counts for less. */
  tokensPerDay: 2_000_000,
  /** One visitor's model tokens, and never more than `tokensPerDay`. */
  visitorTokensPerDay: 200_000,
  /** The model tokens of all visitors of one agent: the bound on a public page's bill. */
  publicTokensPerDay: 5_000_000,
  /** Uploads of one user, or of the visitors at one address, in 24 hours from the first. */
  uploadBytesPerDay: 200 * 1024 * 1024,
  /** What one visitor has stored in 30 days. */
  visitorBytes: 20 * 1024 * 1024,
  /** What all visitors of a site have stored in a day. */
  publicBytesPerDay: 1024 * 1024 * 1024,

  // Model calls
  /** The wait for the first text, reasoning or call, a model's loading included. Pings do not count. */
  firstTokenMs: 3 * minute,
  /** Each later silence. */
  idleMs: 3 * minute,
  /**
   * A silence once the model has begun to reason, while its server sends pings. Also any silence of an Ollama
   * that still answers.
   */
  thinkingMs: 10 * minute,
  /** Further attempts at each model after a passing fault. */
  modelRetries: 2,
  /** The longest `Retry-After` that is waited out. A longer one fails at once as `rate_limit`. */
  retryAfterMs: 60_000,
  /** One reply with its reasoning, or less where the model allows less. */
  outputTokens: 28_000,
  /** One request's input. A longer history is cut, and the model is told. */
  contextTokens: 100_000,
  /** Tool calls in one reply. The rest do not run, and the model is told. */
  callsPerTurn: 16,
  /** The tools of APIs, MCP servers and the bridge that the model is shown at once. Past that, it searches them. */
  listedTools: 40,
  /** Steps of one plan. */
  planSteps: 50,

  // Sizes
  /** Messages that wait during a run. */
  queuedMessages: 10,
  /** A request. */
  bodyBytes: 256 * 1024,
  /** The nesting of a request, and of a call's arguments. */
  jsonDepth: 32,
  /** A message, or a typed reply. */
  messageChars: 32_000,
  /** A message's `context` and page text. */
  contextChars: 32_000,
  /** An upload, or a tool's image. */
  fileBytes: 5 * 1024 * 1024,
  /** Attachments of one message. */
  filesPerMessage: 5,
  /** Rows of an attached table's sheet. */
  batchRows: 20_000,
  /** Columns of an attached table's sheet. */
  batchColumns: 200,
  /** A workbook once unzipped, and all the inputs of one batch. */
  batchUnzippedBytes: 64 * 1024 * 1024,
  /** Rows of one batch that run at once. */
  batchConcurrency: 4,
  /** What the model reads of a result or a text file. */
  toolResultChars: 40_000,
  /** What the browser gets of a result. */
  shownBytes: 256 * 1024,
  /** What is kept of a result. A longer reply of a model, an HTTP tool or a remote agent fails. */
  outputBytes: 16 * 1024 * 1024,

  // Times
  /** A tool's `run`, and each of its other functions. */
  toolMs: 30_000,
  /** The wait for an approval, which then expires. */
  approvalMs: day,
  /** The wait for the reply to a running tool's question. */
  askMs: 10 * minute,
  /** The wait for a page or a bridge to take a call. */
  claimMs: 10_000,
  /** How long a change can be undone. */
  undoMs: 7 * day,
  /** A thread is erased this long after its last change. */
  threadMs: Infinity,
  /** How long the audit trail keeps an entry. */
  auditMs: Infinity,
  /** The time between a stream's pings. */
  pingMs: 5000,
  /** The wait for running steps on SIGTERM or `close()`. */
  drainMs: 10_000,
};

export type Limits = typeof defaultLimits;

export const defaultDb = '.agent-run/agent-run.db';
