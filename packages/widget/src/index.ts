// `agent-run/widget`, for bundlers. Importing it registers the elements, and on a server does nothing.
import { defineAgentRun } from './elements/agent-run/agent-run.ts';
import { mount } from './elements/agent-run/runtime.ts';

export { AgentRun } from './elements/agent-run/agent-run.ts';
export type { AgentError } from './elements/agent-run/agent-run.ts';
export type { GetToken } from './client/credentials.ts';
export { request, viewContext, type AgentView } from './context.ts';
export type { MessageKey, Messages } from './messages/index.ts';

// A bundle's own address says nothing of the gateway, so the default is the page's origin.
defineAgentRun(() => Promise.resolve({ mount, home: location.origin }));
