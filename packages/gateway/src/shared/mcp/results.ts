import type { CallToolResult } from '@modelcontextprotocol/client';
import { ToolError } from '../../core/util/errors.ts';
import { canonical, isRecord } from '../../core/util/json.ts';
import { browserReport, pageOf } from './browser.ts';

export interface Outcome {
  output: unknown;
  images: { data: string; mediaType: string }[];
  /** The page that a browser is on now. */
  page?: string;
}

/** Many servers write JSON as text. A long number would not survive being parsed, so such a text stays one. */
function parsed(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) && !/\d{16}/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Adds what the texts say besides. Most servers only repeat the structured content there: whole, or a field or an item of it. */
function withText(structured: unknown, texts: string[]): unknown {
  const fields = isRecord(structured) ? structured : { result: structured };
  const values = Object.values(fields);
  const known = new Set([structured, ...values, ...values.filter(Array.isArray).flat()].map(canonical));
  const isKnown = (text: string): boolean => {
    try {
      return known.has(canonical(text)) || known.has(canonical(JSON.parse(text)));
    } catch {
      return false;
    }
  };
  const further = texts.filter((text) => text.trim() && !isKnown(text)).join('\n');
  if (!further) return structured;
  let name = 'text';
  while (Object.hasOwn(fields, name)) name = `_${name}`;
  return { ...fields, [name]: further };
}

/** Throws a `ToolError` for a result in which the server says that the call failed. */
export function outcomeOf(tool: string, { content, structuredContent, isError }: CallToolResult): Outcome {
  const images: Outcome['images'] = [];
  const binaries = new Set<unknown>();
  const binary = (data: string, mediaType = 'a file'): string[] => {
    binaries.add(data);
    if (!/^image\/(png|jpeg|gif|webp)$/.test(mediaType)) return [`(Left out: ${mediaType}.)`];
    images.push({ data, mediaType });
    return [];
  };
  const texts = content.flatMap((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `${part.title ?? part.name}: ${part.uri}`;
    if (part.type !== 'resource') return binary(part.data, part.mimeType);
    const { resource } = part;
    return 'text' in resource ? resource.text : binary(resource.blob, resource.mimeType);
  });
  const text = texts.join('\n');

  const report = browserReport(tool, text);
  if (isError) throw new ToolError(report?.error ?? (text.trim() || 'The tool failed, and did not say why.'));
  if (structuredContent === undefined)
    return { output: report ?? (text ? parsed(text) : null), images, page: pageOf(report?.url) };
  // Structured content may repeat an image, which as base64 would only fill the model's context.
  const json = JSON.stringify(structuredContent, (_, value: unknown) =>
    binaries.has(value) ? undefined : value,
  );
  return { output: withText(JSON.parse(json ?? 'null'), texts), images };
}
