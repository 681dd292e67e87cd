import { Hono } from 'hono';
import type { Settings } from '../../core/settings/settings.ts';
import { builderRoutes } from './builder.ts';
import { embedRoutes } from './embed.ts';

/** The pages for people who write no code: `/builder` and `/embed/:agent`. */
export function editorRoutes(settings: Settings): Hono {
  return new Hono().route('/', builderRoutes(settings)).route('/', embedRoutes(settings));
}
