import type { JsonSchema, View } from '@agent-run/protocol';
import type { z } from 'zod';

/** Gives what the user may see of the result `[^cite]`, or throws an `InputError`. */
export type Lookup = (cite: number) => Promise<unknown>;

export interface Filled {
  /** What the widget gets. */
  props: unknown;
  /** Markdown with the figures that were typed, and not taken from a result. */
  claims?: string;
  /** The run waits for a reply of this shape. */
  question?: { prompt: string; schema?: JsonSchema };
}

export interface Component<Input = any> {
  /** Tells the model when to use it. */
  description: string;
  input: z.ZodType<Input> | JsonSchema;
  /** The step's label, unless the input has a title or a prompt. */
  label: string;
  /** It takes a reply, and so cannot show a tool's result. */
  asks?: boolean;
  element?: View['element'];
  /** Throws an `InputError` for what the schema cannot say. */
  fill(input: Input, lookup: Lookup): Filled | Promise<Filled>;
}

export const defineComponent = <Input>(component: Component<Input>): Component => component;
