import type { Staff } from '@agent-run/protocol';
import { Hono } from 'hono';
import { agentsOf } from '../../../core/settings/settings.ts';
import { Refusal } from '../../../core/util/errors.ts';
import { readInbox } from '../inbox.ts';
import { report } from '../measures.ts';
import { prometheus } from '../prometheus.ts';
import { grains } from '../../../core/store/tallies.ts';
import { parseWith, type Api, type ApiContext } from '../../../core/http/http.ts';
import { auditRoutes } from './audit.ts';
import { adminQueries } from './queries.ts';
import { runRoutes } from './runs.ts';
import { isOperator, operator, staff } from './staff.ts';

export async function metrics(c: ApiContext): Promise<Response> {
  const { site } = await operator(c);
  return c.body(await prometheus(c.var.services.store.db, site), 200, {
    'Content-Type': 'text/plain; version=0.0.4; charset=utf-8',
  });
}

export const adminRoutes = new Hono<Api>()
  .get('/me', async (c) => {
    const { user, roles } = await staff(c);
    const agents = agentsOf(c.var.services.settings, user.site).map(({ id, definition, tools }) => ({
      id,
      title: definition.title,
      tools: [...tools.keys()],
    }));
    return c.json<Staff>({
      user: user.id,
      site: user.site,
      operator: isOperator(user),
      approverRoles: roles,
      agents,
    });
  })

  .get('/approvals', async (c) => {
    const { user, roles } = await staff(c);
    const query = parseWith(adminQueries.inbox, c.req.query());
    return c.json(await readInbox(c.var.services.store.db, user, roles, query));
  })

  .get('/measures', async (c) => {
    const { site } = await operator(c);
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
    return c.json(await report(c.var.services.store.db, site, { from, to, ...filter }));
  })

  .route('/', runRoutes)
  .route('/', auditRoutes);
