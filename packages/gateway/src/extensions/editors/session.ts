import { decodeJwt } from 'jose/jwt/decode';
import type { Route } from '../../core/extension.ts';
import { editorKeyOf, signClaims } from '../../core/identity/tokens.ts';
import { count } from '../../core/store/counters.ts';
import { Refusal } from '../../core/util/errors.ts';
import { digest } from '../../core/util/json.ts';

const longestSeconds = 12 * 60 * 60;

/**
 * A link stays in a browser's history, so its token should be short-lived and work once. Only a token that asks for a
 * longer one gets it, and that one cannot ask again.
 */
export const start: Route = {
  who: 'editor',
  summary:
    "Trades a link's token, once, for an editor's token that lasts as many seconds as its `console_session` says.",
  async handle(c, host) {
    const { id, site, claims, editorKey } = await host.user();
    const { console_session: seconds, ...kept } = claims;
    const [secret] = host.settings.sites.get(site)?.secrets ?? [];
    if (!secret || !Number.isSafeInteger(seconds) || seconds < 1) {
      const message = 'The token needs "console_session", in seconds, and its site needs a secret.';
      throw new Refusal(400, 'invalid_request', message);
    }
    const link = decodeJwt(c.req.header('Authorization') ?? '');
    const uses = await count(host.db, `link ${digest(link)}`, 1, Math.ceil(Number(link.exp) * 1000));
    if (uses.amount > 1) throw new Refusal(401, 'link_used', 'This link has been used. Get a new one.');
    const identity = {
      sub: editorKey ? link.sub : id,
      aud: 'agent-run',
      iss: site,
      roles: ['editor'],
      iat: Math.floor(Date.now() / 1000),
    };
    // With the link's own key, so that the session has no more rights, and is revoked with it.
    const key = editorKey ? editorKeyOf(secret, editorKey) : secret;
    const token = await signClaims(
      { ...kept, ...identity },
      key,
      Math.min(seconds, longestSeconds),
      editorKey,
    );
    return c.json({ token });
  },
};
