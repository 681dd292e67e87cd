import { z } from 'zod';
import { fields, fn, timerMs } from '../../core/config/fields.ts';
import { requestHeaders, serviceUrl } from '../../shared/service-config.ts';
import type { Declared, RequestHeaders } from '../../core/config/types.ts';
import type { Done } from '../../shared/http/tool.ts';
import {
  bySourceName,
  names,
  pickedFields,
  toolSettings,
  undoFields,
  type UndoSettings,
} from '../../shared/tools/config.ts';

export type OperationSettings = Partial<Omit<Declared, 'input' | 'preview' | 'undo' | 'batch'>> & {
  /** The fields of the reply that are kept, such as `title` and `user.name`. Default: all. */
  pick?: string[];
  /** An operation that reads facts for the approval. It gets the parameters of the same names. */
  preview?:
    | string
    | {
        /** The read's `operationId`. */
        operation: string;
        /** Gives the read's input from the call's. */
        input?(input: any): unknown;
        /** The fields of its reply that are shown. Default: all. */
        pick?: string[];
      }
    | Declared['preview'];
  /** Without an `operation`, the call is made again with the values that `preview` gave before it. */
  undo?: UndoSettings<Done> & {
    /** The operation that undoes it, which need not be in `only`. */
    operation?: string;
  };
};

export interface OpenApi {
  /** OpenAPI 3.0, 3.1 or Swagger 2, as JSON or YAML: a URL, a file from the working directory, or the document itself. */
  document: string | URL | object;
  /** What each operation's path follows, such as `https://app.example/api/v1`. Default: the document's server. */
  baseURL?: string;
  /** Sent with each request. A function gets `{ user, credential, signal }`. */
  headers?: RequestHeaders;
  /** Signs an `Agent-Run-Identity` header. Default: none is sent. */
  secret?: string;
  /**
   * The operations to offer, by `operationId`. Visitors get only the reads that this names, and what `visitors`
   * opens. Default: all.
   */
  only?: string[];
  /** The operations to leave out. */
  except?: string[];
  /** Settings for single operations, by `operationId`. */
  tools?: Record<string, OperationSettings>;
  /** The path parameters that may hold slashes, such as a file's path. */
  slashes?: string[];
  /** How long each call may take. Default: `limits.toolMs`. */
  timeoutMs?: number;
}

declare module '../../core/config/types.ts' {
  interface Agent {
    /** APIs whose operations become tools, by a name that starts those of the tools. */
    openapi?: Record<string, OpenApi>;
  }
}

const operation = toolSettings({
  preview: z
    .union(
      [z.string(), fields({ operation: z.string(), input: fn.optional(), pick: pickedFields }), fn],
      'must be the id of an operation, { operation, input, pick } or a function',
    )
    .optional(),
  undo: fields({ ...undoFields, operation: z.string().optional() }).optional(),
  component: z.string().min(1).optional(),
  retries: z.int().min(0).max(10).optional(),
  idempotent: z.boolean().optional(),
});

const api = fields({
  document: z.union(
    [z.string().min(1), z.instanceof(URL), z.looseObject({})],
    'must be the URL or the file of an OpenAPI document',
  ),
  baseURL: serviceUrl.refine((url) => !/[?#{}]/.test(url), 'must hold no query or {fields}').optional(),
  headers: requestHeaders.optional(),
  secret: z.string().min(16).optional(),
  only: names,
  except: names,
  tools: z.record(z.string(), operation).optional(),
  slashes: names,
  timeoutMs: timerMs.optional(),
});

export const openApiConfig = bySourceName(api);
