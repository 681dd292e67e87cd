import { unopposed, withChanges, type EditableAgents, type Editing } from '@agent-run/protocol';
import { z } from 'zod';
import type { User } from '../../../core/config/types.ts';
import type { Route, RouteContext, RouteHost } from '../../../core/extension.ts';
import { parseWith } from '../../../core/http/http.ts';
import { agentsOf, type ReadyAgent } from '../../../core/settings/settings.ts';
import type { Db } from '../../../core/store/database.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { isEditable } from '../../../shared/editable.ts';
import type { Subject } from './read.ts';
import { changesBody, checkDraft, restoreBody, seenBody } from './schema.ts';
import { goBack, readHistory, readState, update, type Decision, type State } from './versions.ts';

const editableAgents = (host: RouteHost, user: User): ReadyAgent[] =>
  agentsOf(host.settings, user.site).filter(({ definition }) => isEditable(definition));

interface Opened {
  user: User;
  subject: Subject;
  origins: string[];
  reply: (state: State) => Response;
}

/** The agent that the path names. One that the caller may not edit is answered as one that does not exist. */
async function open(c: RouteContext, host: RouteHost): Promise<Opened> {
  const user = await host.user();
  const agent = editableAgents(host, user).find(({ id }) => id === c.req.param('agent'));
  if (!agent) {
    const message = 'Your site has no such agent that may be edited. Its config needs "editable: true".';
    throw new Refusal(404, 'unknown_agent', message);
  }
  const { instructions = '' } = agent.definition;
  // With a wildcard, an editor could have the gateway read servers that are no part of the site.
  const origins = host.settings.sites.get(user.site)?.origins.filter((origin) => !origin.includes('*')) ?? [];
  const fixed = {
    origins,
    instructions: typeof instructions === 'string' ? instructions : undefined,
    hasKnowledge: agent.tools.has('search_knowledge'),
  };
  const subject = { site: user.site, agent: agent.id };
  return { user, subject, origins, reply: (state) => c.json<Editing>({ ...state, ...fixed }) };
}

/** Nobody publishes or throws away a change that they have not seen. */
function mustHaveSeen(state: State, revision: number): void {
  if (revision !== state.revision)
    throw new Refusal(
      409,
      'content_changed',
      'Someone has changed this meanwhile. Look it over, and try again.',
    );
}

export const agents: Route = {
  who: 'editor',
  summary: 'The agents that the caller may edit.',
  async handle(c, host) {
    const editable = editableAgents(host, await host.user());
    return c.json<EditableAgents>({
      agents: editable.map(({ id, definition: { title } }) => ({ id, title })),
    });
  },
};

const readQuery = z.object({ known: z.coerce.number().optional() });

export const read: Route = {
  who: 'editor',
  summary: "An agent's draft, and what is live. 204 while its revision is the `known` one.",
  query: readQuery,
  async handle(c, host) {
    const { subject, reply } = await open(c, host);
    const { known } = parseWith(readQuery, c.req.query());
    if (known === (await host.content(subject.agent, subject.site, 'draft')).revision)
      return c.body(null, 204);
    return reply(await readState(host.db, subject));
  },
};

export const change: Route = {
  who: 'editor',
  summary: 'Changes parts of the draft. A part that no longer holds its `from` is left as it is.',
  body: changesBody,
  async handle(c, host) {
    const { user, subject, origins, reply } = await open(c, host);
    const { changes } = parseWith(changesBody, await host.json());
    const changed = await update(host.db, subject, user, (state) => {
      const draft = withChanges(state.draft, unopposed(state.draft, changes));
      checkDraft(state, draft, origins);
      return { action: 'content.changed', draft };
    });
    return reply(changed);
  },
};

/** A route that acts on the state that the caller names by its revision. */
function onSeen<Body extends { revision: number }>(
  summary: string,
  body: z.ZodType<Body>,
  decide: (state: State, body: Body, db: Db, subject: Subject) => Decision | Promise<Decision>,
): Route {
  return {
    who: 'editor',
    summary,
    body,
    async handle(c, host) {
      const { user, subject, reply } = await open(c, host);
      const given = parseWith(body, await host.json());
      const changed = await update(host.db, subject, user, (state, db) => {
        mustHaveSeen(state, given.revision);
        return decide(state, given, db, subject);
      });
      return reply(changed);
    },
  };
}

export const publish = onSeen('Makes the draft live.', seenBody, ({ draft }) => ({
  action: 'content.published',
  draft,
  live: draft,
}));

export const discard = onSeen('Sets the draft back to what is live.', seenBody, ({ live }) => ({
  action: 'content.discarded',
  draft: live,
}));

export const restore = onSeen(
  "Makes an earlier version live again. Version 0 is the config's.",
  restoreBody,
  goBack,
);

const historyQuery = z.object({ before: z.coerce.number().pipe(z.int32().min(1)).optional() });

export const history: Route = {
  who: 'editor',
  summary: 'The published versions, newest first, with what each changed.',
  query: historyQuery,
  async handle(c, host) {
    const { subject } = await open(c, host);
    return c.json(await readHistory(host.db, subject, parseWith(historyQuery, c.req.query()).before));
  },
};
