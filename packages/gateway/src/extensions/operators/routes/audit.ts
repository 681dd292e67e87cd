import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { actorOf } from '../../../core/audit/audit.ts';
import { exportTrail } from '../../../core/audit/export.ts';
import { listEntries } from '../../../core/audit/trail.ts';
import { verifyTrail } from '../../../core/audit/verify.ts';
import { ndjson } from '../../../core/http/feed.ts';
import { parseWith, type Api } from '../../../core/http/http.ts';
import { adminQueries } from './queries.ts';
import { operator } from './staff.ts';

export const auditRoutes = new Hono<Api>()
  .get('/audit', async (c) => {
    const { site } = await operator(c);
    return c.json(
      await listEntries(c.var.services.store.db, site, parseWith(adminQueries.audit, c.req.query())),
    );
  })

  .get('/audit/export', async (c) => {
    const user = await operator(c);
    const { store, records } = c.var.services;
    const { format } = parseWith(adminQueries.export, c.req.query());
    await records.note(user.site, { action: 'trail.exported', actor: actorOf(user, true) });
    const bytes = Readable.from(exportTrail(store.db, format, { site: user.site }), { objectMode: false });
    return c.body(Readable.toWeb(bytes) as ReadableStream, 200, {
      'Content-Type': format === 'csv' ? 'text/csv; charset=utf-8' : ndjson.contentType,
      'Content-Disposition': `attachment; filename="audit.${format}"`,
    });
  })

  .get('/audit/verify', async (c) => {
    await operator(c);
    return c.json(
      await verifyTrail(c.var.services.store.db, parseWith(adminQueries.verify, c.req.query()).head),
    );
  });
