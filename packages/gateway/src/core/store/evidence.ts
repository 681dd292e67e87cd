// A tool's result as a row of `evidence`.
import { promisify } from 'node:util';
import { deflate, inflate } from 'node:zlib';
import type { ToolResult } from '../trust/types.ts';
import { inTurns, parseInSlices } from '../util/slices.ts';
import type { Tables } from './tables.ts';

export type StoredResult = Omit<Tables['evidence'], 'thread' | 'seq'>;

/** A transaction holds up every stream while it writes, so a larger result is compressed first, on another thread. */
const plainChars = 1024 * 1024;
/** Each chunk waits for a turn of the event loop. */
const chunkSize = 1024 * 1024;

/** `outputJson` spares writing the output out a second time. */
export async function packResult(
  result: Omit<ToolResult, 'output'>,
  outputJson: string,
): Promise<StoredResult> {
  const { cite } = result;
  const json = `${JSON.stringify(result).slice(0, -1)},"output":${outputJson}}`;
  if (json.length <= plainChars) return { cite, json };
  const bytes = Buffer.from(json);
  const packed = await promisify(deflate)(bytes, { level: 1, chunkSize });
  return { cite, json: `"${packed.toString('base64')}"`, inflated_bytes: bytes.length };
}

export async function unpackResult({ json, inflated_bytes: bytes }: StoredResult): Promise<ToolResult> {
  const text = bytes
    ? String(await promisify(inflate)(Buffer.from(json.slice(1, -1), 'base64'), { chunkSize }))
    : json;
  return (await inTurns(parseInSlices(text))) as ToolResult;
}
