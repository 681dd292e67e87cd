const minute = 60_000;
const day = 24 * 60 * minute;

export const defaultLimits = {
  firstTokenMs: 3 * minute,
  idleMs: 3 * minute,
  thinkingMs: 10 * minute,
  modelRetries: 2,
  retryAfterMs: 60_000,
  toolMs: 30_000,
  approvalMs: day,
  askMs: 10 * minute,
  claimMs: 10_000,
  undoMs: 7 * day,
  threadMs: Infinity,
  auditMs: Infinity,
  pingMs: 5000,
  drainMs: 10_000,

  runsPerMinute: 20,
  runsPerMinutePerAddress: 60,
  commandsPerMinute: 600,
  streamsPerUser: 100,
  visitorBytes: 20 * 1024 * 1024,
  publicBytesPerDay: 1024 * 1024 * 1024,
  visitorsPerHour: 60,
  erasuresPerHour: 5,
  tokensPerDay: 2_000_000,
  visitorTokensPerDay: 200_000,
  publicTokensPerDay: 5_000_000,

  outputTokens: 28_000,
  contextTokens: 100_000,
  callsPerTurn: 16,
  listedTools: 40,
  planSteps: 50,
  queuedMessages: 10,
  bodyBytes: 256 * 1024,
  jsonDepth: 32,
  messageChars: 32_000,
  contextChars: 32_000,
  fileBytes: 5 * 1024 * 1024,
  filesPerMessage: 5,
  uploadBytesPerDay: 200 * 1024 * 1024,
  batchRows: 20_000,
  batchColumns: 200,
  batchUnzippedBytes: 64 * 1024 * 1024,
  batchConcurrency: 4,
  toolResultChars: 40_000,
  shownBytes: 256 * 1024,
  outputBytes: 16 * 1024 * 1024,
};

export type Limits = typeof defaultLimits;

export const defaultDb = '.agent-run/agent-run.db';
