import { createHash, randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';

export const cookieOptions = { httpOnly: true, sameSite: 'Lax', maxAge: 365 * 24 * 60 * 60 } as const;

export const staffTokenPath = '/demo/staff-token';
export const consoleLink = `/console?token-url=${staffTokenPath}`;
export const editorTokenPath = '/demo/editor-token';
export const editorLink = `/console?token-url=${editorTokenPath}#view=assistant&agent=help`;

/**
 * Stands in for a shop's own sign-in: each browser is a user of its own. The id is a digest of the cookie, so
 * that reading it in a log or a token signs nobody in.
 */
export function signIn(c: Context): string {
  let session = getCookie(c, 'demo_session');
  if (!session) {
    session = randomUUID();
    setCookie(c, 'demo_session', session, cookieOptions);
  }
  return `demo-${createHash('sha256').update(session).digest('hex').slice(0, 24)}`;
}
