// The pieces that several views are made of.
import type { Staff, Status } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { icon, type IconName } from '../../all-icons.ts';
import { visible } from '../../templates/fields.ts';
import { href, refine, type Route } from './route.ts';

export type Choice = readonly [value: string, label: string];
type FieldEvent = Event & { target: HTMLInputElement };

export const agentName = ({ agents }: Staff, id: string): string =>
  agents.find((agent) => agent.id === id)?.title ?? id;

export const agentChoices = (staff: Staff): Choice[] => [
  ['', 'All agents'],
  ...staff.agents.map(({ id }): Choice => [id, agentName(staff, id)]),
];

export function toolChoices({ agents }: Staff, agent: string | undefined): Choice[] {
  const tools = agents.flatMap(({ id, tools: own }) => (!agent || id === agent ? own : []));
  return [...new Set(tools)].toSorted().map((tool) => [tool, tool]);
}

/** A filter. A value from the address that is no longer on offer still shows, since it still filters. */
export function select(route: Route, name: string, label: string, choices: Choice[]): unknown {
  const chosen = route[name] ?? '';
  const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
  return html`<label class="field">
    <span>${label}</span>
    <select @change=${({ target }: FieldEvent) => refine({ [name]: target.value })}>
      ${all.map(([value, text]) => html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`)}
    </select>
  </label>`;
}

/** A filter that applies on Enter, on leaving the field, and when it is emptied. */
export function searchField(route: Route, name: string, label: string, placeholder: string): unknown {
  const apply = ({ target }: FieldEvent): void => refine({ [name]: target.value.trim() });
  return html`<label class="field search">
    <span>${label}</span>
    ${icon('search')}
    <input
      type="search"
      maxlength="200"
      autocomplete="off"
      placeholder=${placeholder}
      .value=${route[name] ?? ''}
      @change=${apply}
      @input=${(event: FieldEvent) => event.target.value || apply(event)}
    />
  </label>`;
}

export const statuses: Record<Status, [label: string, tone: string]> = {
  done: ['Done', 'ok'],
  partial: ['Partial', 'warn'],
  error: ['Error', 'danger'],
  stopped: ['Stopped', ''],
  rejected: ['Rejected', ''],
  planning: ['Planning', 'accent'],
  ready: ['In review', 'accent'],
  executing: ['In progress', 'accent'],
};

export const pill = (label: unknown, tone = ''): unknown => html`<span class="pill ${tone}">${label}</span>`;
export const statusPill = (status: Status): unknown => pill(...statuses[status]);

/** Someone's own words or id. They cannot reorder the page around them, nor hide a character. */
export const theirs = (text: string): unknown => html`<bdi>${visible(text)}</bdi>`;

export const empty = (mark: IconName, title: string, hint: unknown): unknown =>
  html`<div class="empty">
    <span class="mark">${icon(mark)}</span>
    <b>${title}</b>
    <p class="muted">${hint}</p>
  </div>`;

export const problem = (error: unknown, retry?: () => unknown): unknown =>
  html`<p class="note danger" role="alert">
    ${icon('alert')}<span>${(error as Error).message}</span>
    ${retry ? html`<button type="button" class="small" @click=${retry}>Try again</button>` : nothing}
  </p>`;

export interface Column<Row> {
  name: string;
  look?: 'number' | 'word' | 'main' | 'tight';
  cell(row: Row): unknown;
}

/** On a phone each row becomes a card, whose cells are labelled from `data-label`. */
export function table<Row>(caption: string, columns: Column<Row>[], rows: readonly Row[]): unknown {
  return html`<table class="rows">
    <caption class="sr">
      ${caption}
    </caption>
    <thead>
      <tr>
        ${columns.map(({ name, look }) => html`<th scope="col" class=${look ?? ''}>${name}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${columns.map((column) => html`<td class=${column.look ?? ''} data-label=${column.name}>${column.cell(row)}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

/** Cursors lead one way only, so the way back is what this tab has seen. */
const cursorBefore = new Map<string, string | undefined>();

export function pager(route: Route, next: string | undefined): unknown {
  if (!route.cursor && !next) return nothing;
  const older = href({ ...route, cursor: next });
  if (next) cursorBefore.set(older, route.cursor);
  const here = href({ ...route });
  const newer = href({ ...route, cursor: cursorBefore.get(here) });
  return html`<nav class="pager" aria-label="Pages">
    ${route.cursor ? html`<a class="button" href=${newer}>${cursorBefore.has(here) ? 'Newer' : 'Newest'}</a>` : nothing}
    ${next ? html`<a class="button" href=${older}>Older</a>` : nothing}
  </nav>`;
}
