import type { JsonSchema } from '@agent-run/protocol';
import { css, html, nothing, type ReactiveElement } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { icon } from '../all-icons.ts';
import type { Translate } from '../messages/translate.ts';
import { editingMessages } from '../messages/english/editing.ts';
import { translator, type Translator } from '../messages/translator.ts';
import { exportParts } from './export-parts.ts';
import { hasInvisible, labelOf, visible } from './fields.ts';
import { heldBy, isNeeded, mistakeIn } from './form-checks.ts';
import { addItem, clear, fieldOf, start, valueOf, type Field } from './form-model.ts';
import type { Slot } from './kept.ts';
import { unwrapped } from './unwrapped.ts';

type Typed = { target: HTMLInputElement };

const say = (t: Translate, ...rest: Parameters<Translator<typeof editingMessages>>): string =>
  translator(t, editingMessages)(...rest);

const words = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const amount = (value: unknown): number | typeof nothing => (typeof value === 'number' ? value : nothing);

/** An `<input>` would drop line breaks, and is too small for prose. */
function isLong({ key, initial, schema }: Field): boolean {
  if (schema.format === 'date') return false;
  const text = words(initial) ?? '';
  const prose = /body|message|text|content|description|note|comment/i.test(key);
  return prose || text.length > 48 || /[\r\n]/.test(text) || Number(schema.maxLength) > 200;
}

/** A value that is there already gets a plain field, since these would drop or trim one that they do not like. */
const inputTypeOf = ({ schema: { format }, initial }: Field): string =>
  initial === undefined && (format === 'date' || format === 'email') ? format : 'text';

/** The controls for a value of a JSON Schema. They belong inside a `<form>`, which checks them. */
export class SchemaForm {
  readonly #host: ReactiveElement;
  readonly #schema: JsonSchema;
  readonly #root: Field;
  readonly #initial: unknown;
  readonly #slot?: Slot;

  /** Without a value, the form starts from the schema's defaults. It goes on from what `slot` holds, and fills that. */
  constructor(host: ReactiveElement, schema: JsonSchema = {}, value?: unknown, slot?: Slot) {
    this.#host = host;
    exportParts(host, 'field-label field-hint field-error field-action');
    this.#schema = schema;
    this.#initial = value;
    this.#slot = slot;
    this.#root = fieldOf('', schema, slot?.value ?? value, true, schema);
    if (this.#root.value === undefined) start(this.#root, schema);
  }

  get value(): unknown {
    return valueOf(this.#root);
  }

  get changed(): boolean {
    return JSON.stringify(this.value) !== JSON.stringify(this.#initial);
  }

  #edited(): void {
    this.#slot?.keep(this.value);
    this.#host.requestUpdate();
  }

  render(t: Translate): unknown {
    const root = this.#root;
    return html`<div class="form" @input=${() => this.#edited()}>
      ${root.kind === 'object' ? this.#properties(root, t) : this.#field(root, say(t, 'form.value'), t)}
    </div>`;
  }

  #properties(field: Field, t: Translate): unknown {
    // As on the card that is being edited.
    const isCall = field === this.#root && unwrapped(this.#initial) !== this.#initial;
    return repeat(
      field.children.flatMap((child) => (isCall && child.key === 'body' ? child.children : child)),
      (child) => child,
      (child) => this.#field(child, words(child.schema.title) ?? labelOf(child.key), t),
    );
  }

  #field(field: Field, name: string, t: Translate, isItem = false): unknown {
    const optional = !field.required || field.nullable;
    const label = html`${visible(name)}
    ${optional ? html`<span class="muted">${say(t, 'form.optional')}</span>` : nothing}`;
    const description = words(field.schema.description);
    const hint = description && html`<span class="muted" part="field-hint">${description}</span>`;
    if (field.kind === 'object' || field.kind === 'array') {
      return html`<fieldset>
        <legend part="field-label">${label}</legend>
        ${hint}${field.kind === 'array' ? this.#items(field, name, t) : this.#object(field, name, optional, t)}
      </fieldset>`;
    }
    const text = words(field.value) ?? '';
    const mistake = mistakeIn(field, translator(t, editingMessages));
    // In place of the browser's own bubble, which is in the browser's language.
    const flag = (event: Event & Typed): void => {
      event.preventDefault();
      field.flagged = true;
      this.#host.requestUpdate();
      if (event.target === event.target.form?.querySelector('[part=field]:invalid')) event.target.focus();
    };
    const error = mistake ?? say(t, field.schema.format === 'email' ? 'form.email' : 'form.invalid');
    return html`<div class="entry" @invalid=${{ handleEvent: flag, capture: true }}>
      <label class=${field.kind === 'boolean' ? 'boolean' : ''}
        ><span part="field-label" class=${isItem ? 'sr' : 'name'}>${label}</span
        >${this.#control(field, optional, mistake, t)}</label
      >
      ${field.flagged ? html`<span class="mistake" part="field-error" role="alert">${error}</span>` : nothing}
      ${hasInvisible(text) ? html`<span class="text muted" dir="auto">${visible(text)}</span>` : nothing}${hint}
    </div>`;
  }

  #button(kind: 'plus' | 'trash', label: string, act: () => void, text?: string): unknown {
    const click = async ({ currentTarget }: { currentTarget: HTMLElement }): Promise<void> => {
      const group = currentTarget.closest('fieldset');
      act();
      this.#edited();
      await this.#host.updateComplete;
      const added = kind === 'plus' && (group?.querySelector(':scope > .item:last-of-type') ?? group);
      const next = added ? added.querySelector('[part=field]') : group?.querySelector(':scope > button');
      if (next instanceof HTMLElement) next.focus();
    };
    return html`<button
      type="button"
      part="field-action button"
      class="small ${text ? 'quiet' : 'icon'}"
      aria-label=${label}
      @click=${click}
    >
      ${icon(kind)}${text}
    </button>`;
  }

  #object(field: Field, name: string, optional: boolean, t: Translate): unknown {
    if (field.value == null) {
      return this.#button(
        'plus',
        say(t, 'form.addTo', { name }),
        () => start(field, this.#schema),
        say(t, 'form.add'),
      );
    }
    const remove = say(t, 'form.remove', { name });
    return html`${this.#properties(field, t)}${optional ? this.#button('trash', remove, () => clear(field), remove) : nothing}`;
  }

  #items(field: Field, name: string, t: Translate): unknown {
    const { children, schema } = field;
    const item = (child: Field, index: number): unknown => {
      const itemName = say(t, 'form.item', { name, n: index + 1 });
      const remove = (): void => {
        children.splice(index, 1);
        if (children.length === 0 && field.initial == null && !(field.required && !field.nullable))
          clear(field);
      };
      return html`<div class="item">
        ${this.#field(child, itemName, t, true)}
        ${children.length <= Number(schema.minItems) ? nothing : this.#button('trash', say(t, 'form.remove', { name: itemName }), remove)}
      </div>`;
    };
    return html`${repeat(children, (child) => child, item)}
    ${children.length >= Number(schema.maxItems) ? nothing : this.#button('plus', say(t, 'form.addTo', { name }), () => addItem(field, this.#schema), say(t, 'form.add'))}`;
  }

  // Values are bound as defaults, which a control ignores once it has been typed in. So a render never moves the caret.
  #control(field: Field, optional: boolean, mistake: string | undefined, t: Translate): unknown {
    const { kind, schema, value, choices } = field;
    const onInput =
      (read: (input: HTMLInputElement) => unknown) =>
      ({ target }: Typed): void => {
        field.flagged = false;
        field.unreadable = target.validity.badInput;
        if (target.value === '') clear(field);
        else field.value = read(target);
      };
    if (kind === 'boolean') {
      return html`<input
        part="field"
        type="checkbox"
        ?checked=${value === true}
        @input=${onInput((input) => input.checked)}
      />`;
    }
    if (kind === 'choice') {
      const name = (choice: unknown): string =>
        typeof choice === 'boolean' ? t(choice ? 'data.yes' : 'data.no') : String(choice);
      return html`<select
        part="field"
        ?required=${isNeeded(field)}
        ${heldBy(mistake)}
        @input=${onInput((input) => choices[Number(input.value)])}
      >
        <option value="" ?hidden=${!optional} ?selected=${value == null}>
          ${optional ? t('data.none') : ''}
        </option>
        ${choices.map((choice, index) => html`<option value=${index} ?selected=${choice === value}>${name(choice)}</option>`)}
      </select>`;
    }
    if (kind === 'number') {
      const whole = schema.type === 'integer';
      return html`<input
        part="field"
        type="number"
        step=${whole ? 1 : 'any'}
        min=${whole && !Number.isInteger(schema.minimum) ? nothing : amount(schema.minimum)}
        max=${amount(schema.maximum)}
        ?required=${isNeeded(field)}
        ${heldBy(mistake)}
        value=${amount(value)}
        @input=${onInput((input) => input.valueAsNumber)}
      />`;
    }
    if (kind === 'json') {
      const parse = (input: HTMLInputElement): unknown => {
        try {
          return JSON.parse(input.value);
        } catch {
          field.unreadable = true;
          return value;
        }
      };
      return html`<textarea
        part="field"
        ?required=${isNeeded(field)}
        ${heldBy(mistake)}
        .defaultValue=${value == null ? '' : JSON.stringify(value)}
        @input=${onInput(parse)}
      ></textarea>`;
    }
    const type = onInput((input) => input.value);
    return isLong(field)
      ? html`<textarea
          part="field"
          rows="3"
          dir="auto"
          ?required=${isNeeded(field)}
          ${heldBy(mistake)}
          .defaultValue=${words(value) ?? ''}
          @input=${type}
        ></textarea>`
      : html`<input
          part="field"
          type=${inputTypeOf(field)}
          dir="auto"
          autocomplete="off"
          ?required=${isNeeded(field)}
          ${heldBy(mistake)}
          value=${words(value) ?? ''}
          @input=${type}
        />`;
  }
}

export const styles = css`
  .form,
  fieldset,
  .entry,
  .entry > label {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
  }
  .form {
    gap: 10px;
  }
  fieldset {
    gap: 6px;
    min-inline-size: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  fieldset:has(> .entry) {
    padding: 4px 10px 10px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
  }
  fieldset > button {
    justify-self: start;
  }
  legend {
    padding: 0 0 2px;
  }
  fieldset:has(> .entry) > legend {
    padding: 0 4px;
  }
  legend,
  .name {
    font-size: var(--_small);
    font-weight: 500;
  }
  :is(legend, .name) .muted {
    font-weight: 400;
  }
  .entry > .boolean {
    display: flex;
    flex-direction: row-reverse;
    align-items: center;
    justify-content: start;
    gap: 8px;
    min-block-size: 24px;
  }
  .item {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  .item > :first-child {
    flex: 1;
  }
  .form textarea {
    min-block-size: 56px;
    field-sizing: content;
    resize: vertical;
  }
  .mistake {
    color: var(--_danger);
    font-size: var(--_small);
  }
  :user-invalid,
  .entry:has(> .mistake) [part='field'] {
    border-color: var(--_danger);
  }
`;
