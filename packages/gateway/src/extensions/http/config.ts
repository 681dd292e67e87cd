import { z } from 'zod';
import { fields } from '../../core/config/fields.ts';
import { requestHeaders } from '../../shared/service-config.ts';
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

export interface HttpPreview {
  /** The endpoint, which may name fields of the input. */
  url: string;
  /** `GET` suits an endpoint that shows the record as it is. Default: `'POST'`. */
  method?: 'GET' | 'POST';
  /** The fields of its reply that are shown. Default: all. */
  pick?: string[];
}

export const httpConfig = fields({
  /** The endpoint. In its path or query, `{name}` stands for a required field of the input. */
  url,
  /** `GET` and `DELETE` send the other fields as the query. The rest send the input as JSON. Default: `'POST'`. */
  method,
  /** Sent with each request. A function gets `{ user, credential, signal }`. */
  headers: requestHeaders.optional(),
  /**
   * Signs the `Agent-Run-Identity` header. Give a backend that must not sign users in a secret of its own.
   * Default: the gateway's.
   */
  secret: z.string().min(16).optional(),
  /** The fields of the reply that are kept, such as `['id', 'owner.name']`. Default: all. */
  pick: pickedFields,
  /** An endpoint that answers with facts for the approval. A plain URL gets the input by `POST`. */
  preview: z
    .preprocess(
      (given: string | HttpPreview | undefined) => (typeof given === 'string' ? { url: given } : given),
      fields({ url, method: z.enum(['GET', 'POST']).optional(), pick: pickedFields }).optional(),
    )
    .optional(),
  undo: fields({ ...undoFields, url: url.optional(), method }).optional(),
});

export type HttpConfig = Omit<z.input<typeof httpConfig>, 'undo'> & {
  /** Without a `url` or an `input`, the call is made again with the values that `preview` gave before it. */
  undo?: UndoSettings<Done> & {
    /** Gets `{ input, output }`, and may name fields of both. */
    url?: string;
    /** The method of the request to that `url`. Default: `'POST'`. */
    method?: z.input<typeof method>;
  };
};

export type HttpTool = Declared & {
  /** An endpoint of your backend that does the work, in place of `run`. */
  http: HttpConfig;
};

declare module '../../core/config/types.ts' {
  interface ToolKinds {
    http: HttpTool;
  }
}
