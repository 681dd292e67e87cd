import { Readable } from 'node:stream';
import { actorOf } from '../../../core/audit/audit.ts';
import { exportTrail } from '../../../shared/audit/export.ts';
import { listEntries } from '../../../shared/audit/trail.ts';
import { verifyTrail } from '../../../shared/audit/verify.ts';
import { ndjson } from '../../../core/http/feed.ts';
import { parseWith } from '../../../core/http/http.ts';
import type { Route } from '../../../core/extension.ts';
import { adminQueries } from './queries.ts';

export const list: Route = {
  who: 'operator',
  summary: 'The audit trail, newest first.',
  query: adminQueries.audit,
  async handle(c, host) {
    const { site } = await host.user();
    return c.json(await listEntries(host.db, site, parseWith(adminQueries.audit, c.req.query())));
  },
};

export const download: Route = {
  who: 'operator',
  summary: 'The whole trail, as NDJSON or CSV.',
  query: adminQueries.export,
  reply: 'application/x-ndjson',
  async handle(c, host) {
    const user = await host.user();
    const { format } = parseWith(adminQueries.export, c.req.query());
    await host.audit.note(user.site, { action: 'trail.exported', actor: actorOf(user, true) });
    const bytes = Readable.from(exportTrail(host.db, format, { site: user.site }), { objectMode: false });
    return c.body(Readable.toWeb(bytes) as ReadableStream, 200, {
      'Content-Type': format === 'csv' ? 'text/csv; charset=utf-8' : ndjson.contentType,
      'Content-Disposition': `attachment; filename="audit.${format}"`,
    });
  },
};

export const verify: Route = {
  who: 'operator',
  summary: "Checks the trail's hash chain.",
  query: adminQueries.verify,
  async handle(c, host) {
    return c.json(await verifyTrail(host.db, parseWith(adminQueries.verify, c.req.query()).head));
  },
};
