// `agent-run/widget`, for bundlers. Importing it registers `<agent-run>`, and on a server does nothing.
import { defineAgentRun } from './elements/agent-run/agent-run.ts';
import type { Chunks } from './elements/agent-run/shell.ts';

export type { GetToken } from './client/credentials.ts';
export type { AgentView } from './context.ts';
export { AgentRun, type AgentChange, type AgentError } from './elements/agent-run/agent-run.ts';
export type { MessageKey, Messages } from './messages/translate.ts';

// Lit needs a DOM, so the rest waits for the first element. A bundle's own address says nothing of the gateway.
const chunks: { [Name in keyof Chunks]: () => Promise<Chunks[Name]> } = {
  app: async () => ({ ...(await import('./app.ts')), home: location.origin }),
  panel: () => import('./panel.ts'),
};

defineAgentRun((chunk) => chunks[chunk]());
