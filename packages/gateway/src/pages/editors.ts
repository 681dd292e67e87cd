import { Hono } from 'hono';
import type { Settings } from '../config/settings.ts';

/** The pages for people who write no code: `/builder` and `/embed/:agent`. */
export function editorRoutes(_settings: Settings): Hono {
  return new Hono();
}
