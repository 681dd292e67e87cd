import { createHmac } from 'node:crypto';

const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

export function agentToken(userId, roles = [], site = 'default') {
  const secret = process.env.AGENT_RUN_SECRET;
  if (!secret) throw new Error('Set AGENT_RUN_SECRET.');
  const iat = Math.floor(Date.now() / 1000);
  const claims = { sub: String(userId), aud: 'agent-run', iss: site, iat, exp: iat + 15 * 60, roles };
  const signed = `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode(claims)}`;
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}
