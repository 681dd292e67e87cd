// What is wrong with a field, in the user's words. The gateway checks again, but its validators write for programmers.
import { noChange } from 'lit';
import { Directive, directive, type ElementPart } from 'lit/directive.js';
import type { editingMessages } from '../messages/english/editing.ts';
import type { Translator } from '../messages/translator.ts';
import type { Field } from './form-model.ts';

type Say = Translator<typeof editingMessages>;

/** A text that came empty may stay so, unless the schema says otherwise. */
export const isNeeded = ({ kind, required, nullable, initial, schema }: Field): boolean =>
  required && !nullable && (kind !== 'text' || initial === undefined || Number(schema.minLength) > 0);

function numberMistake(value: number, { schema }: Field, say: Say): string | undefined {
  // A limit that is absent is NaN, which no number passes.
  const [least, most, above, below, step] = [
    'minimum',
    'maximum',
    'exclusiveMinimum',
    'exclusiveMaximum',
    'multipleOf',
  ].map((name) => (typeof schema[name] === 'number' ? schema[name] : NaN)) as [
    number,
    number,
    number,
    number,
    number,
  ];
  // As it is: a count's usual format would round a small limit to nothing.
  const n = (limit: number): string | number => (Number.isInteger(limit) ? limit : `${limit}`);
  if (schema.type === 'integer' && !Number.isInteger(value)) return say('form.whole');
  if (value < least) return say('form.least', { n: n(least) });
  if (value > most) return say('form.most', { n: n(most) });
  if (value <= above) return say('form.above', { n: n(above) });
  if (value >= below) return say('form.below', { n: n(below) });
  return Math.abs(value / step - Math.round(value / step)) > 1e-6
    ? say('form.step', { n: n(step) })
    : undefined;
}

function matches(text: string, pattern: unknown): boolean {
  try {
    return typeof pattern !== 'string' || new RegExp(pattern, 'u').test(text);
  } catch {
    // The gateway reads more dialects.
    return true;
  }
}

function textMistake(text: string, { schema }: Field, say: Say): string | undefined {
  const [least, most] = [Number(schema.minLength), Number(schema.maxLength)];
  const { length } = Array.from(text);
  if (text.length < least) return say('form.short', { n: least });
  if (length > most) return say('form.long', { n: most, length });
  if (schema.format === 'email' && !(/^\S+@\S+$/.test(text) && matches(text, schema.pattern)))
    return say('form.email');
  if (schema.format === 'uri' && !URL.canParse(text)) return say('form.url');
  return matches(text, schema.pattern) ? undefined : say('form.invalid');
}

export function mistakeIn(field: Field, say: Say): string | undefined {
  const { kind, value } = field;
  if (field.unreadable)
    return say(kind === 'json' ? 'form.json' : kind === 'number' ? 'form.number' : 'form.invalid');
  if (value == null || (kind === 'text' && !(value as string).trim()))
    return isNeeded(field) ? say(kind === 'choice' ? 'form.choose' : 'form.blank') : undefined;
  // What came filled in has passed already, and a union's value may fit another of its branches.
  if (value === field.initial || field.union) return undefined;
  if (kind === 'number') return numberMistake(value as number, field, say);
  return kind === 'text' ? textMistake(value as string, field, say) : undefined;
}

/** On a control: holds its form back while there is a mistake. */
export const heldBy: (mistake?: string) => unknown = directive(
  class extends Directive {
    render(_mistake?: string): unknown {
      return noChange;
    }

    override update({ element }: ElementPart, [mistake = '']: [string?]): unknown {
      (element as HTMLInputElement).setCustomValidity(mistake);
      return noChange;
    }
  },
);
