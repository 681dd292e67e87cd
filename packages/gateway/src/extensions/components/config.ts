import type { JsonSchema } from '@agent-run/protocol';
import { z } from 'zod';
import { fields } from '../../core/config/fields.ts';
import { isRecord } from '../../core/util/json.ts';

const schema = z.custom<JsonSchema | z.ZodType>(isRecord, 'must be a JSON Schema or a zod schema');

export const componentSpec = fields({
  /** The element's tag. */
  name: z.string().regex(/^(?=.{3,59}$)[a-z][a-z\d]*(-[a-z\d]+)+$/, 'must be a tag, such as "order-card"'),
  /** When the model should use it. */
  description: z.string('must say when to use it, for the model').min(1),
  /** An object's schema. Only its `properties` are set on the element. */
  props: schema,
  /** Makes the run wait for the user's reply. */
  reply: fields({
    /** The name of the event whose `detail` is the reply. */
    event: z.string().min(1),
    /** What the reply must fit. */
    schema: schema.optional(),
  }).optional(),
  /** It only shows the results of tools that name it, and the model cannot fill it. */
  toolsOnly: z.boolean().optional(),
});

/** A custom element of the host's, as `agent-run components` writes it. */
export type ComponentSpec = z.input<typeof componentSpec>;

// Specs are checked one by one when the extension opens, since a union's error would not name the field.
export const componentsConfig = z.union(
  [z.boolean(), z.array(z.unknown())],
  'must be true, or a list of built-in names and specs',
);
export type ComponentsConfig = boolean | (string | ComponentSpec)[];

declare module '../../core/config/types.ts' {
  interface Agent {
    /** What the model may show besides text: `true` for the built-in components, or a list of built-in names and specs. */
    components?: ComponentsConfig;
  }
}
