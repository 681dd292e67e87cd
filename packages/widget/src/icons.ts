import { html, type TemplateResult } from 'lit';

const ring = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5';
const shield = 'M8 1.75 2.75 3.5v4c0 3.2 2 5.5 5.25 6.75 3.25-1.25 5.25-3.55 5.25-6.75v-4z';
const thumb = 'M5 7v6.5H2.5V7H5l2.5-5C9 2 9.5 3.5 9 6h4.75l-1.5 7.5H5';

/** Strokes on a 16 by 16 grid. */
export const paths = {
  alert: 'M8 2.25 1.75 13.25h12.5zM8 6.5v3M8 11.4v.1',
  arrow: 'M3 8h10M9 4l4 4-4 4',
  attach: 'M13 7.5 8 12.5a3.2 3.2 0 0 1-4.5-4.5l5-5a2.1 2.1 0 0 1 3 3l-5 5a1 1 0 0 1-1.5-1.5L9.5 5',
  check: 'm3.25 8.5 3 3 6.5-7',
  chevron: 'm6.25 4 4 4-4 4',
  clock: `${ring}M8 4.75V8l2 1.5`,
  close: 'm4 4 8 8M12 4l-8 8',
  comment: 'M2.25 3h11.5v8h-6L5 13.5V11H2.25z',
  copy: 'M5.5 5.5h8v8h-8zM10.5 2.5h-8v8',
  done: `${ring}M5.5 8.25 7.25 10l3.25-3.75`,
  down: 'M8 3v10M4 9l4 4 4-4',
  download: 'M8 2.5V10M5 7l3 3 3-3M3 13.5h10',
  edit: 'm2.75 13.25.5-3 7.5-7.5 2.5 2.5-7.5 7.5zM9.25 4.25l2.5 2.5',
  failed: `${ring}M6 6l4 4M10 6l-4 4`,
  history: 'M2.25 8A5.75 5.75 0 1 0 4 3.9L2.25 5.5M2.25 2.5v3h3M8 5v3l2 1.5',
  info: `${ring}M8 7.5V11M8 5.1v.1`,
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  pending: ring,
  play: 'M4.75 3v10l8-5z',
  plus: 'M8 3v10M3 8h10',
  question: `${ring}M6.25 6.4a1.75 1.75 0 1 1 2.6 1.5C8.3 8.2 8 8.5 8 9M8 11.1v.1`,
  retry: 'M13.5 8A5.5 5.5 0 1 1 11.9 4.1l1.6 1.65M13.5 2.5v3.25h-3.25',
  shield,
  skipped: `${ring}M5.5 8h5`,
  spark:
    'M8 1.75C8.5 5.5 10.5 7.5 14.25 8 10.5 8.5 8.5 10.5 8 14.25 7.5 10.5 5.5 8.5 1.75 8 5.5 7.5 7.5 5.5 8 1.75z',
  spinner: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  stop: 'M4 4h8v8H4z',
  'thumb-down': thumb,
  'thumb-up': thumb,
  trail: 'M3 4v.1M3 8v.1M3 12v.1M6.5 4h7M6.5 8h7M6.5 12h7',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6h7.25a3.5 3.5 0 0 1 0 7H7',
  verified: `${shield}M5.75 8l1.6 1.6 2.9-3.2`,
};

export type IconName = keyof typeof paths;

/** Those whose strokes are in `all-icons.ts`, since a first answer shows none of them. */
const rare = ['file', 'search', 'trash', 'up'] as const;
export type RareIconName = (typeof rare)[number];

export const iconParts = [...Object.keys(paths), ...rare].map((name) => `icon-${name}`);

/** Decoration only: the control around it carries the name. It has the class `i-NAME`. */
export function glyph(name: string, path: string): TemplateResult {
  return html`<svg part="icon icon-${name}" class="glyph i-${name}" viewBox="0 0 16 16" aria-hidden="true">
    <path d=${path} />
  </svg>`;
}

export const icon = (name: IconName): TemplateResult => glyph(name, paths[name]);
