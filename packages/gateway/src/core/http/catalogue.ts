// Every route, with who may call it. /openapi.json is made from this, and tests hold the routes to both.
import { commandSchema, eventSchema } from '@agent-run/protocol';
import type { z } from 'zod';
import { rowsQuery } from '../../extensions/batch/query.ts';
import { farewell, poll, registration } from '../../extensions/bridge/contract.ts';
import { adminQueries } from '../../extensions/operators/routes/queries.ts';
import { uploadQuery } from './files.ts';
import { renameBody, threadQueries } from './threads.ts';

export const callers = {
  anyone: 'No token is needed.',
  user: 'Any user or visitor.',
  member: 'Any signed-in user.',
  owner: 'Only the user whose it is; anyone else gets a 404.',
  staff: "Operators, and holders of a tool's approver role.",
  operator: 'Operators, for their own site.',
};

export interface Route {
  who: keyof typeof callers;
  summary: string;
  query?: z.ZodObject;
  /** A schema of JSON, or a media type. */
  body?: z.core.$ZodType | string;
  /** Default: 200. */
  status?: number;
  /** Default: JSON. A schema stands for a stream of such lines. */
  reply?: z.core.$ZodType | string;
}

const page = (summary: string): Route => ({ who: 'anyone', summary, reply: 'text/html' });
const script = (summary: string): Route => ({ who: 'anyone', summary, reply: 'text/javascript' });

export const catalogue: Record<`${string} /${string}`, Route> = {
  'GET /agent-run.js': script("The widget's loader."),
  'GET /agent-run/{file}': script('A part of the widget.'),
  'GET /agent-run/pages/{file}': script("A script of the gateway's own pages."),
  'GET /agent-run/pages/chunks/{file}': script('A part of such a script.'),
  'GET /readyz': { who: 'anyone', summary: 'The gateway can take work.' },
  'GET /healthz': { who: 'anyone', summary: 'The process is alive.' },
  'GET /openapi.json': { who: 'anyone', summary: 'This description.' },
  'GET /console': page("The operators' console. The page holds no data."),
  'GET /builder': page('Builds a snippet for a public agent.'),
  'GET /builder/': page('Leads to /builder.'),
  'GET /console/': page('Leads to /console.'),
  'GET /builder/preview': page("The builder's live widget."),
  'GET /builder/site': { who: 'anyone', summary: "Whether a site's address is listed, for the builder." },
  'GET /builder/agent-run-wordpress.zip': {
    who: 'anyone',
    summary: 'The WordPress plugin.',
    reply: 'application/zip',
  },
  'GET /embed/{agent}': page('The widget as a page, for an iframe.'),

  'POST /v1/visitors': {
    who: 'anyone',
    summary: "A token for a new visitor, or with a visitor's token a fresh one for the same visitor.",
  },
  'GET /v1/agents': { who: 'anyone', summary: 'The agents that the caller may use.' },
  'POST /v1/agents/{agent}/ag-ui': {
    who: 'user',
    summary: 'The agent for AG-UI clients: takes a RunAgentInput.',
    body: 'application/json',
    reply: 'text/event-stream',
  },
  'DELETE /v1/me': { who: 'user', summary: "Erases all of the caller's threads and files." },
  'POST /v1/files': {
    who: 'member',
    summary: 'Uploads a file to attach. Visitors may too, where an agent says so.',
    query: uploadQuery,
    body: '*/*',
    status: 201,
  },
  'GET /v1/files/{id}': {
    who: 'owner',
    summary: 'An image that was attached or that a tool returned.',
    reply: 'image/*',
  },

  'GET /v1/threads': {
    who: 'user',
    summary: "The caller's threads, newest first.",
    query: threadQueries.list,
  },
  'GET /v1/threads/{thread}': {
    who: 'owner',
    summary: 'The latest runs of a thread.',
    query: threadQueries.snapshot,
  },
  'PATCH /v1/threads/{thread}': { who: 'owner', summary: 'Renames a thread.', body: renameBody },
  'DELETE /v1/threads/{thread}': { who: 'owner', summary: 'Erases a thread.', status: 204 },
  'GET /v1/threads/{thread}/events': {
    who: 'owner',
    summary: 'Stored events, then live ones.',
    query: threadQueries.stream,
    reply: eventSchema,
  },
  'POST /v1/threads/{thread}/commands': {
    who: 'owner',
    summary:
      'Takes one command. If Accept asks for NDJSON or SSE, the reply is the event stream. An approver may decide an approval here.',
    query: threadQueries.stream,
    body: commandSchema,
    status: 202,
  },
  'GET /v1/threads/{thread}/audit': {
    who: 'owner',
    summary: "A thread's audit trail, oldest first.",
    query: threadQueries.audit,
  },
  'GET /v1/threads/{thread}/batches/{step}': {
    who: 'owner',
    summary:
      "A page of a batch's rows, with its counts. An approver may read it while the approval waits for them.",
    query: rowsQuery,
  },
  'GET /v1/threads/{thread}/batches/{step}/result.csv': {
    who: 'owner',
    summary: 'Every row of a batch, with what became of it.',
    reply: 'text/csv',
  },

  'GET /v1/bridge': { who: 'user', summary: "Whether the caller's bridge is connected." },
  'POST /v1/bridge': { who: 'member', summary: 'A bridge lends its tools.', body: registration },
  'POST /v1/bridge/poll': { who: 'user', summary: 'A bridge waits for calls.', body: poll },
  'DELETE /v1/bridge': { who: 'user', summary: 'A bridge leaves.', query: farewell, status: 204 },

  'GET /v1/admin/me': { who: 'staff', summary: 'What the caller may do in the console.' },
  'GET /v1/admin/approvals': {
    who: 'staff',
    summary: 'Approvals that wait for the caller.',
    query: adminQueries.inbox,
  },
  'GET /v1/admin/measures': {
    who: 'operator',
    summary: 'The measures, by period, agent and tool.',
    query: adminQueries.measures,
  },
  'GET /v1/admin/runs': { who: 'operator', summary: 'Searches the runs.', query: adminQueries.runs },
  'GET /v1/admin/threads/{thread}/runs/{run}/events': {
    who: 'operator',
    summary: 'Replays a run, and records that it was opened.',
    reply: eventSchema,
  },
  'DELETE /v1/admin/threads/{thread}': { who: 'operator', summary: 'Erases a thread.', status: 204 },
  'DELETE /v1/admin/users/{user}': { who: 'operator', summary: "Erases all of a user's threads and files." },
  'GET /v1/admin/audit': {
    who: 'operator',
    summary: 'The audit trail, newest first.',
    query: adminQueries.audit,
  },
  'GET /v1/admin/audit/export': {
    who: 'operator',
    summary: 'The whole trail, as NDJSON or CSV.',
    query: adminQueries.export,
    reply: 'application/x-ndjson',
  },
  'GET /v1/admin/audit/verify': {
    who: 'operator',
    summary: "Checks the trail's hash chain.",
    query: adminQueries.verify,
  },
  'GET /metrics': { who: 'operator', summary: 'The measures, for Prometheus.', reply: 'text/plain' },
};
