import type { Service } from './service.ts';

export const isLoopback = (host: string): boolean =>
  /^(localhost\.?|.+\.localhost|127(\.\d+){3}|\[?::1\]?)$/i.test(host);

/**
 * Any site can point its own name at 127.0.0.1, and its pages then count as same-origin with a server there.
 * The name in the request is what gives that away.
 */
export function onlyOwnNames({ fetch, hosts = [] }: Service): Service['fetch'] {
  const names = new Set(hosts.map((host) => host.toLowerCase()));
  return (request, env) => {
    const { hostname } = new URL(request.url);
    if (isLoopback(hostname) || names.has(hostname)) return fetch(request, env);
    const message = `This gateway listens on loopback and does not answer to "${hostname}". If that is its public name, add it to "hosts" in the config.`;
    return Response.json({ error: { code: 'host_not_allowed', message } }, { status: 403 });
  };
}
