import type { Endpoint } from './endpoints.ts';
import type { Failure } from './failures.ts';
import { fixFor } from './fixes.ts';
import { textOf } from './tokens.ts';
import type { TurnRequest } from './types.ts';

const longestDetail = 400;
const shortestEcho = 12;

/** Providers quote what they refuse. Any stretch that also stands in the conversation goes, and all JSON. */
function withoutEchoes(detail: string, { history }: TurnRequest): string {
  const conversation = history.flatMap(({ content }) => content.map(textOf)).join('\n');
  const text = detail.slice(0, longestDetail).replace(/\{.*/s, '…');
  let clean = '';
  let hiddenUntil = -1;
  for (let index = 0; index < text.length; index++) {
    const stretch = text.slice(index, index + shortestEcho);
    if (stretch.length === shortestEcho && conversation.includes(stretch)) {
      if (index > hiddenUntil) clean += '…';
      hiddenUntil = index + shortestEcho;
    }
    if (index >= hiddenUntil) clean += text[index];
  }
  return clean;
}

export const quotes = (request: TurnRequest, { detail = '' }: Failure): boolean =>
  withoutEchoes(detail, request) !== detail;

export function withoutKeys({ detail = '' }: Failure, endpoint: Endpoint): string {
  // A short header is no secret, and may be part of any word.
  const secrets = [
    endpoint.apiKey ?? [],
    Object.values(endpoint.headers ?? {}).flatMap((value) => value.match(/\S{8,}/g) ?? []),
  ];
  return secrets.flat().reduce((text, secret) => text.replaceAll(secret, '[key]'), detail);
}

/** Tells the operator the cause and the fix. `last` is set when the turn ends on this failure. */
export function report(failure: Failure, endpoint: Endpoint, request: TurnRequest, last: boolean): void {
  const { code, status, retryAfterMs, frames } = failure;
  request.log(last ? 'error' : 'warn', 'model call failed', {
    model: endpoint.name,
    path: endpoint.path,
    code,
    status,
    retryAfterMs,
    detail: withoutEchoes(withoutKeys(failure, endpoint), request) || undefined,
    fix: fixFor(failure, endpoint),
    stack: frames,
  });
}
