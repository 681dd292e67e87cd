import type { Staff } from '@agent-run/protocol';
import { agentsOf } from '../../../core/settings/settings.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { readInbox } from '../inbox.ts';
import { report } from '../measures.ts';
import { prometheus } from '../prometheus.ts';
import { grains } from '../../../core/store/tallies.ts';
import { parseWith } from '../../../core/http/http.ts';
import type { Route } from '../../../core/extension.ts';
import { displayName } from '../../../shared/names.ts';
import { adminQueries } from './queries.ts';
import { approverRoles, staffRoles } from '../../../core/identity/access.ts';
import { isOperator } from '../../../shared/staff.ts';

export const metrics: Route = {
  who: 'operator',
  summary: 'The measures, for Prometheus.',
  reply: 'text/plain',
  async handle(c, host) {
    const { site } = await host.user();
    return c.body(await prometheus(host.db, site), 200, {
      'Content-Type': 'text/plain; version=0.0.4; charset=utf-8',
    });
  },
};

export const me: Route = {
  who: 'staff',
  summary: 'What the caller may do in the console.',
  async handle(c, host) {
    const user = await host.user();
    const roles = staffRoles(host.settings, user);
    const agents = agentsOf(host.settings, user.site).map(({ id, definition, tools }) => ({
      id,
      title: definition.title,
      tools: roles.some((role) => role !== 'editor') ? [...tools.keys()] : [],
    }));
    return c.json<Staff>({
      user: user.id,
      name: displayName(user),
      site: user.site,
      operator: isOperator(user),
      roles: roles.filter((role) => role !== 'approver'),
      approverRoles: approverRoles(host.settings, user),
      agents,
    });
  },
};

export const approvals: Route = {
  who: ['operator', 'approver'],
  summary: 'Approvals that wait for the caller.',
  query: adminQueries.inbox,
  async handle(c, host) {
    const user = await host.user();
    const query = parseWith(adminQueries.inbox, c.req.query());
    return c.json(await readInbox(host.db, user, approverRoles(host.settings, user), query));
  },
};

export const measures: Route = {
  who: ['operator', 'debugger'],
  summary: 'The measures, by period, agent and tool.',
  query: adminQueries.measures,
  async handle(c, host) {
    const { site } = await host.user();
    const {
      to = Date.now() + 1,
      from = to - 30 * grains.day,
      ...filter
    } = parseWith(adminQueries.measures, c.req.query());
    if (from >= to || to - from > 1100 * grains.day) {
      throw new Refusal(
        400,
        'invalid_request',
        '"from" must be before "to", by three years at most. Both are epoch milliseconds.',
      );
    }
    return c.json(await report(host, site, { from, to, ...filter }));
  },
};
