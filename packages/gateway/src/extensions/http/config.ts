import { z } from 'zod';
import { fields, requestHeaders } from '../../core/config/fields.ts';
import type { Declared } from '../../core/config/types.ts';
import type { Done } from '../../shared/http/tool.ts';
import { pickedFields, undoFields, type UndoSettings } from '../../shared/tools/config.ts';

const url = z
  .string()
  .regex(
    /^https?:\/\/[^/{}?#@\\]+(\/[^#]*)?$/,
    'must be an http(s) URL with no login in it, and with {fields} only in its path or query',
  )
  .refine((text) => URL.canParse(text), 'is not a URL');

const method = z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).optional();

export const httpConfig = fields({
  /** `{name}` stands for a field of the input. */
  url,
  /** Default: POST. GET and DELETE send the other fields as the query, and the rest send the input as JSON. */
  method,
  headers: requestHeaders.optional(),
  /** Signs the user's identity. Default: the gateway's own secret. */
  secret: z.string().min(16).optional(),
  /** The fields of the reply that are kept. Default: all. */
  pick: pickedFields,
  /** Answers with facts for the approval. By default it gets the input by POST. */
  preview: z
    .preprocess(
      (given: string | { url: string; method?: 'GET' | 'POST'; pick?: string[] } | undefined) =>
        typeof given === 'string' ? { url: given } : given,
      fields({ url, method: z.enum(['GET', 'POST']).optional(), pick: pickedFields }).optional(),
    )
    .optional(),
  undo: fields({ ...undoFields, url: url.optional(), method }).optional(),
});

export type HttpConfig = Omit<z.input<typeof httpConfig>, 'undo'> & {
  /**
   * By default its `url` gets `{input, output}` by POST, and may also name fields of the output. Without a `url`, the
   * call is made again with the values that `preview` gave before it.
   */
  undo?: UndoSettings<Done> & { url?: string; method?: z.input<typeof method> };
};

export type HttpTool = Declared & { http: HttpConfig };

declare module '../../core/config/types.ts' {
  interface ToolKinds {
    http: HttpTool;
  }
}
