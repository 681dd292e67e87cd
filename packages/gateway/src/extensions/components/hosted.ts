// A custom element of the host's, as a component.
import { ConfigError } from '../../core/util/errors.ts';
import { isRecord } from '../../core/util/json.ts';
import { toSchema } from '../../core/tools/schema.ts';
import { plainName } from '../../core/tools/tool.ts';
import { anyClaims } from './claims.ts';
import type { Component } from './component.ts';
import type { ComponentSpec } from './config.ts';

/** What the model writes must not become markup, a style or a handler. The widget refuses whatever else the DOM has. */
export const isReserved = (property: string): boolean =>
  /^((inner|outer)(HTML|Text)|textContent|style|className|id|part|slot|constructor|__proto__)$/.test(
    property,
  );

export function hosted({ name, description, props: input, reply }: ComponentSpec, field: string): Component {
  const jsonOf = (schema: ComponentSpec['props'], at: string) => {
    try {
      return toSchema(schema).json;
    } catch (cause) {
      throw new ConfigError(
        `${field}.${at}: is not a usable zod 4 schema or JSON Schema (${String(cause)})`,
        { cause },
      );
    }
  };
  const { type, properties: declared = {} } = jsonOf(input, 'props');
  if (type !== 'object' || !isRecord(declared))
    throw new ConfigError(
      `${field}.props: must describe an object, with the element's properties in "properties"`,
    );
  const properties = Object.keys(declared);
  const reserved = properties.find(isReserved);
  if (reserved)
    throw new ConfigError(
      `${field}.props: "${reserved}" belongs to the DOM, and is never set. Give the property another name`,
    );
  const label = plainName(name);
  const question = reply && { prompt: label, schema: reply.schema && jsonOf(reply.schema, 'reply.schema') };

  return {
    description: reply ? `${description} Waits for the user's reply.` : description,
    input,
    label,
    asks: !!reply,
    element: { properties, reply: reply?.event },
    fill(given: Record<string, unknown>) {
      const props = Object.fromEntries(Object.entries(given).filter(([key]) => properties.includes(key)));
      return question ? { props, question } : { props, claims: anyClaims(props) };
    },
  };
}
