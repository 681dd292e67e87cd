import { Hono } from 'hono';
import { z } from 'zod';
import { agentsOf } from '../settings/settings.ts';
import type { User } from '../config/types.ts';
import { Refusal } from '../util/errors.ts';
import { attachmentRules, type FileReader } from '../files/files.ts';
import { ownerId } from '../identity/tokens.ts';
import { userOf } from './callers.ts';
import { addressOf, limitBody, parseWith, type Api } from './http.ts';

export const uploadQuery = z.object({ name: z.string().min(1).max(1000) });

export const fileRoutes = new Hono<Api>()
  .get('/:id{[0-9a-f-]{36}}', async (c) => {
    const user = await userOf(c);
    const file = await c.var.services.store.db
      .selectFrom('files')
      .select(['type', 'data'])
      .where('id', '=', c.req.param('id'))
      .where('site', '=', user.site)
      .where('user_id', '=', ownerId(user))
      .executeTakeFirst();
    if (!file?.type.startsWith('image/')) throw new Refusal(404, 'file_not_found', 'There is no such image.');
    return c.body(Buffer.from(file.data, 'base64'), 200, { 'Content-Type': file.type });
  })
  .post(
    '/',
    // Before the body is read, so that a stranger cannot make the gateway hold one.
    async (c, next) => {
      const user = await userOf(c);
      const { settings } = c.var.services;
      const usable = agentsOf(settings, user.site).filter(
        ({ definition }) => !user.visitor || definition.access === 'public',
      );
      if (usable.some((agent) => attachmentRules(c.var.services, agent, user.visitor))) return next();
      throw new Refusal(
        403,
        'no_attachments',
        'No agent here takes files from you. Set attachments: true on the agent.',
      );
    },
    limitBody('fileBytes', { isFile: true }),
    async (c) => {
      const { quotas, store, settings, fileReader } = c.var.services;
      const user = c.var.user as User;
      const { name } = parseWith(uploadQuery, c.req.query());
      const bytes = new Uint8Array(await c.req.arrayBuffer());
      await quotas.admitUpload(user, addressOf(c), bytes.length);
      await quotas.admitBytes(user, bytes.length);
      const { storeUpload } = await import('../files/upload.ts');
      const file = await storeUpload(store.db, fileReader as FileReader, settings.limits, user, name, bytes);
      return c.json(file, 201);
    },
  );
