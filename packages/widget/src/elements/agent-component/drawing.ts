import type { ReactiveElement } from 'lit';
import { html } from 'lit';
import type { componentMessages } from '../../messages/english/components.ts';
import type { Translator } from '../../messages/translator.ts';
import { isRecord } from '../../templates/fields.ts';
import type { RunScope } from '../../templates/scope.ts';
import type { Shown } from './shown.ts';

export interface Frame extends Shown {
  /** The element that draws it. */
  host: ReactiveElement;
  scope: RunScope;
  say: Translator<typeof componentMessages>;
  /** Absent unless the person can reply now. */
  reply?: (value: unknown) => void;
}

/** Draws one view, and keeps what the person has done to it. It throws if the properties do not fit. */
export type Drawing = (frame: Frame) => unknown;
export type Draw = (props: unknown, frame: Frame) => Drawing;

export function record(value: unknown): Record<string, unknown> {
  if (!isRecord(value)) throw new TypeError('An object was expected.');
  return value;
}

export function list(value: unknown): unknown[] {
  if (!Array.isArray(value)) throw new TypeError('A list was expected.');
  return value;
}

export const text = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;

export const heading = (title: unknown): unknown =>
  text(title) && html`<b class="title" part="component-title" dir="auto">${title}</b>`;
