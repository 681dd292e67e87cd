import type { Fault } from '@agent-run/protocol';
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { head, isRecord } from '../../core/util/json.ts';
import { inTurns, parseInSlices } from '../../core/util/slices.ts';
import { retryAfter } from '../../core/models/failures.ts';
import { BusyError, faultOf, UnauthorisedError } from '../../core/tools/faults.ts';
import { toolBusy, toolUnauthorized } from '../faults.ts';

export async function readBytes({ body }: Response, most: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    if ((size += chunk.length) > most) throw new Error(`The reply is larger than ${most} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A 64-bit id that was rounded would name another record, so it is kept as text. */
async function parseJson(text: string): Promise<unknown> {
  if (!/\d{16}/.test(text)) return inTurns(parseInSlices(text));
  return JSON.parse(text, (_key, value: unknown, { source = '' }: { source?: string } = {}) =>
    /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value,
  );
}

/** Where the common frameworks and RFC 9457 put an error's words. */
function messageIn(body: unknown): string | undefined {
  if (typeof body === 'string') return body.trim() || undefined;
  if (Array.isArray(body))
    return (
      body
        .slice(0, 8)
        .flatMap((one) => messageIn(one) ?? [])
        .join(' ') || undefined
    );
  if (!isRecord(body)) return undefined;
  // FastAPI lists each wrong field as {loc, msg}.
  if (Array.isArray(body.loc) && typeof body.msg === 'string') return `${body.loc.join('.')}: ${body.msg}.`;
  return [body.message, body.error, body.detail, body.title, body.errors].map(messageIn).find(Boolean);
}

/**
 * A backend's reply as a tool's output, or as the exception that says what it means. A 429 that asks for no more than
 * `patienceMs` is worth another try.
 */
export async function outputOf(response: Response, mostBytes: number, patienceMs: number): Promise<unknown> {
  const { status, ok, headers } = response;
  const type = headers.get('Content-Type') ?? '';
  const text = new TextDecoder().decode(await readBytes(response, mostBytes));
  const read = (): unknown => {
    if (!text) return null;
    if (/\bjson\b/i.test(type)) return parseJson(text);
    if (/^text\/(plain|csv|markdown)/i.test(type)) return text;
    // Most often a sign-in or error page, which is no sign that the work was done.
    throw new Error(`The backend answered ${status} with "${type}", and not with JSON or plain text.`);
  };
  if (ok) return read();
  if (status < 400 || status >= 500 || status === 408)
    throw new Error(`The backend answered ${status}. Redirects are not followed.`);

  const message = await Promise.resolve()
    .then(read)
    .then(messageIn, () => undefined);
  const cause = new Error(`The backend answered ${status}.`);
  if (status === 401)
    throw new UnauthorisedError(message ? faultOf(new ToolError(message)) : toolUnauthorized, { cause });
  if (status === 429) {
    const fault: Fault = message ? { kind: 'rate_limit', message: head(message, 2000) } : toolBusy;
    const waitMs = retryAfter(Object.fromEntries(headers), text) ?? 0;
    throw waitMs <= patienceMs ? new BusyError(fault, waitMs, { cause }) : new FaultError(fault, { cause });
  }
  if (message) throw new ToolError(message);
  throw new FaultError(
    { kind: 'tool_error', code: 'tool_refused', message: 'The service turned the request down.' },
    { cause },
  );
}
