import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from '@a2a-js/sdk/client';
import type { LookupContext } from '../../core/config/types.ts';
import { UnauthorisedError } from '../../core/tools/faults.ts';
import { toolUnauthorized } from '../../shared/faults.ts';
import { type Hide } from '../../core/util/hide.ts';
import { keyHider, headersFor } from '../../shared/headers.ts';
import type { A2aConfig } from './config.ts';

/** A card often names an internal address, and could name any. Only its path is taken, and only if it lies below ours. */
export function pinned(configured: string, fromCard: string): string {
  const url = new URL(configured);
  const path = URL.parse(fromCard, configured)?.pathname;
  if (path?.startsWith(url.pathname.replace(/\/?$/, '/'))) url.pathname = path;
  return url.href;
}

/** Reads the card for each step, which costs one request and never leaves us with a stale one. */
export async function connect(
  config: A2aConfig,
  context: LookupContext,
): Promise<{ client: Client; hideKeys: Hide }> {
  const { url, cardPath } = config;
  const { signal } = context;
  const headers = await headersFor(config.headers, context);
  const fetchImpl: typeof fetch = async (input, init) => {
    const all = new Headers(init?.headers);
    for (const [name, value] of Object.entries(headers)) all.set(name, value);
    const response = await fetch(input, { ...init, headers: all, signal, redirect: 'error' });
    if (response.status !== 401) return response;
    await response.body?.cancel();
    throw new UnauthorisedError(toolUnauthorized, { cause: new Error('The agent answered 401.') });
  };
  const options = { fetchImpl, legacyCompat: { enabled: true } };
  const card = await new DefaultAgentCardResolver(options).resolve(url.replace(/\/?$/, '/'), cardPath);
  const supportedInterfaces = card.supportedInterfaces.map((offer) => ({
    ...offer,
    url: pinned(url, offer.url),
  }));
  const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
  const client = await new ClientFactory({ transports }).createFromAgentCard({
    ...card,
    supportedInterfaces,
  });
  return { client, hideKeys: keyHider(headers) };
}
