// The core's routes, with who may call each. /openapi.json is made from these and the extensions', and tests hold the routes to it.
import { commandSchema, eventSchema } from '@agent-run/protocol';
import type { z } from 'zod';
import type { StaffRole } from '../identity/access.ts';
import { uploadQuery } from './files.ts';
import { snapshotQuery, streamQuery } from './threads.ts';

export const callers = {
  anyone: 'No token is needed.',
  user: 'Any user or visitor.',
  member: 'Any signed-in user.',
  owner: 'Only the user whose it is; anyone else gets a 404.',
  staff: 'Anyone with a role in the console.',
  operator: 'Operators, for their own site.',
  debugger: 'Debuggers, for their own site.',
  editor: 'Editors, for their own site.',
  approver: "Holders of a tool's approver role.",
};

/** Parameters are written as in OpenAPI: `GET /v1/threads/{thread}`. */
export type RouteKey = `${'GET' | 'POST' | 'PATCH' | 'DELETE'} /${string}`;

export interface RouteDescription {
  /** Of a list, any one will do. */
  who: keyof typeof callers | StaffRole[];
  summary: string;
  query?: z.ZodObject;
  /** A schema of JSON, or a media type. */
  body?: z.core.$ZodType | string;
  /** Default: 200. */
  status?: number;
  /** Default: JSON. A schema stands for a stream of such lines. */
  reply?: z.core.$ZodType | string;
}

const script = (summary: string): RouteDescription => ({ who: 'anyone', summary, reply: 'text/javascript' });

export const catalogue: Record<RouteKey, RouteDescription> = {
  'GET /agent-run.js': script("The widget's loader."),
  'GET /agent-run/{file}': script('A part of the widget.'),
  'GET /agent-run/pages/{file}': script("A script of the gateway's own pages."),
  'GET /agent-run/pages/chunks/{file}': script('A part of such a script.'),
  'GET /readyz': { who: 'anyone', summary: 'The gateway can take work.' },
  'GET /healthz': { who: 'anyone', summary: 'The process is alive.' },
  'GET /openapi.json': { who: 'anyone', summary: 'The routes, as an OpenAPI document.' },

  'POST /v1/visitors': {
    who: 'anyone',
    summary: "A token for a new visitor, or with a visitor's token a fresh one for the same visitor.",
  },
  'GET /v1/agents': { who: 'anyone', summary: 'The agents that the caller may use.' },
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

  'GET /v1/threads/{thread}': {
    who: 'owner',
    summary: 'The latest runs of a thread.',
    query: snapshotQuery,
  },
  'DELETE /v1/threads/{thread}': { who: 'owner', summary: 'Erases a thread.', status: 204 },
  'GET /v1/threads/{thread}/events': {
    who: 'owner',
    summary: 'Stored events, then live ones.',
    query: streamQuery,
    reply: eventSchema,
  },
  'POST /v1/threads/{thread}/commands': {
    who: 'owner',
    summary:
      'Takes one command. If Accept asks for NDJSON or SSE, the reply is the event stream. An approver may decide an approval here.',
    query: streamQuery,
    body: commandSchema,
    status: 202,
  },
};
