import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { colourOf, defaults, frameLists, isSelector, lists, type Choices } from './choices.ts';
import type { Agent } from './gateway.ts';

const swatches = {
  [defaults.accent]: 'Blue',
  '#0f766e': 'Teal',
  '#7c3aed': 'Violet',
  '#be185d': 'Pink',
  '#c2410c': 'Orange',
  '#27272a': 'Black',
};

const readings = { '': 'Nothing', main: 'Main content', body: 'Whole page' };

export const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value;

/** Radio buttons that look like tabs, or like what `picture` draws. */
export function radios(
  legend: string,
  labels: Record<string, string>,
  value: string,
  pick: (value: string) => void,
  picture?: (value: string) => TemplateResult,
): TemplateResult {
  return html`<fieldset class=${picture ? 'tiles' : 'segments'}>
    <legend>${legend}</legend>
    <div>
      ${Object.entries(labels).map(
        ([option, label]) =>
          html`<label>
            <input
              type="radio"
              name=${legend}
              .checked=${live(option === value)}
              @change=${() => pick(option)}
            />
            ${picture?.(option)} ${label}
          </label>`,
      )}
    </div>
  </fieldset>`;
}

const note = (id: string, warning: string | false, help = ''): TemplateResult =>
  html`<p id=${id} class="note ${warning ? 'warn' : ''}" aria-live="polite">${warning || help}</p>`;

function pageContext(selector: string, set: (selector: string) => void): TemplateResult {
  return html`<div class="field">
    ${radios('What it reads of the page', readings, selector, set)}
    <input
      id="page-context"
      aria-label="Or one part of the page, as a CSS selector"
      placeholder="Or one part, such as #article"
      spellcheck="false"
      autocapitalize="none"
      aria-describedby="page-context-note"
      .value=${live(selector)}
      @input=${(event: Event) => set(valueOf(event))}
    />
    ${note('page-context-note', !!selector.trim() && !isSelector(selector) && 'That is not a CSS selector, so it is left out. Write one like “main” or “#article”.', 'That text goes to the agent with each message.')}
  </div>`;
}

/** `colourText` is what has been typed for the colour, which need not be one yet. */
export function controls(
  choices: Choices,
  colourText: string,
  agents: Agent[],
  framed: boolean,
  set: (name: keyof Choices, value: string) => void,
): TemplateResult {
  const { theme, lang } = framed ? frameLists : lists;
  const typed = (name: keyof Choices) => (event: Event) => set(name, valueOf(event));
  const select = (name: keyof Choices, label: string, options: string[][]) =>
    html`<div class="field">
      <label for=${name}>${label}</label>
      <select id=${name} @change=${typed(name)}>
        ${options.map(([value, text]) => html`<option value=${value} .selected=${value === choices[name]}>${text}</option>`)}
      </select>
    </div>`;

  return html`
    ${select(
      'agent',
      'Agent',
      agents.map(({ id, title }) => [id, title ?? id]),
    )}
    ${radios(
      'Layout',
      lists.layout,
      choices.layout,
      (value) => set('layout', value),
      (value) => html`<span class="picture ${value}"></span>`,
    )}
    <div class="field">
      <label for="accent">Colour</label>
      <div class="colours">
        ${Object.entries(swatches).map(
          ([colour, name]) =>
            html`<button
              type="button"
              aria-label=${name}
              aria-pressed=${colour === choices.accent}
              .style=${`background: ${colour}`}
              @click=${() => set('accent', colour)}
            ></button>`,
        )}
        <span>
          <input
            type="color"
            aria-label="Pick any colour"
            .value=${live(choices.accent)}
            @input=${typed('accent')}
          />
          <input
            id="accent"
            spellcheck="false"
            aria-describedby="accent-note"
            .value=${live(colourText)}
            @input=${typed('accent')}
          />
        </span>
      </div>
      ${note('accent-note', !colourOf(colourText) && `Write a colour like ${defaults.accent}. Until then it stays ${choices.accent}.`)}
    </div>
    ${radios('Light or dark', theme, choices.theme, (value) => set('theme', value))}
    ${select('lang', 'Language', Object.entries(lang))}
    <div class="field">
      <label for="heading">Heading</label>
      <input
        id="heading"
        dir="auto"
        placeholder=${agents.find(({ id }) => id === choices.agent)?.title ?? ''}
        .value=${live(choices.heading)}
        @input=${typed('heading')}
      />
    </div>
    <div class="field">
      <label for="starters">Suggested questions</label>
      <textarea
        id="starters"
        dir="auto"
        rows="3"
        aria-describedby="starters-note"
        .value=${live(choices.starters)}
        @input=${typed('starters')}
      ></textarea>
      ${note('starters-note', choices.starters.includes('|') && 'A “|” splits a question in two. Use another sign.', 'One on each line. A click asks it.')}
    </div>
    ${framed ? '' : pageContext(choices['page-context'], (selector) => set('page-context', selector))}
  `;
}
