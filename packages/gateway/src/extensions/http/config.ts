import { z } from 'zod';
import { fields, httpHeaders } from '../../core/config/fields.ts';
import type { Declared } from '../../core/config/types.ts';

const url = z
  .string()
  .regex(
    /^https?:\/\/[^/{}?#@\\]+(\/[^#]*)?$/,
    'must be an http(s) URL with no login in it, and with {fields} only in its path or query',
  )
  .refine((text) => URL.canParse(text), 'is not a URL');

export const httpConfig = fields({
  /** `{name}` stands for a field of the input. */
  url,
  /** Default: POST. GET and DELETE send the other fields as the query, and the rest send the input as JSON. */
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).optional(),
  headers: httpHeaders.optional(),
  /** Signs the user's identity. Default: the gateway's own secret. */
  secret: z.string().min(16).optional(),
  /** Gets the input by POST, and answers with facts for the approval. */
  preview: url.optional(),
  /** Gets `{input, output}` by POST. Its URL may also name fields of the output. */
  undo: fields({ kind: z.enum(['restore', 'compensate']), label: z.string().optional(), url }).optional(),
});
export type HttpConfig = z.input<typeof httpConfig>;

export type HttpTool = Declared & { http: HttpConfig };

declare module '../../core/config/types.ts' {
  interface ToolKinds {
    http: HttpTool;
  }
}
