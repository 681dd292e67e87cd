import { Parser } from 'saxen';

export type Attributes = Record<string, string | undefined>;

export interface Visitor {
  open?: (name: string, attributes: Attributes) => void;
  /** `text` is what stands directly before the closing tag. */
  close?: (name: string, text: string) => void;
}

const local = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Names come without their prefix: writers choose their own, and strict workbooks have other namespaces. */
export function walk(xml: string, { open, close }: Visitor): void {
  let text = '';
  new Parser()
    .on('openTag', (name, given, decode) => {
      text = '';
      if (!open) return;
      const attributes: Attributes = {};
      for (const [key, value] of Object.entries(given())) attributes[local(key)] = decode(value);
      open(local(name), attributes);
    })
    .on('text', (part, decode) => (text += decode(part)))
    .on('cdata', (part) => (text += part))
    .on('closeTag', (name) => close?.(local(name), text))
    .parse(xml);
}

/** The attributes of each element of that name, inside `parent` if one is given. */
export function elements(xml: string, wanted: string, parent?: string): Attributes[] {
  const found: Attributes[] = [];
  let inside = !parent;
  walk(xml, {
    open(name, attributes) {
      if (name === parent) inside = true;
      if (name === wanted && inside) found.push(attributes);
    },
    close(name) {
      if (name === parent) inside = false;
    },
  });
  return found;
}

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true';
