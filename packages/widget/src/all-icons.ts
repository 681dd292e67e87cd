// Every icon, for views that load on demand.
import type { TemplateResult } from 'lit';
import { glyph, paths, type IconName as CommonIconName, type RareIconName } from './icons.ts';

export type IconName = CommonIconName | RareIconName;

const all: Record<IconName, string> = {
  ...paths,
  file: 'M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  trash: 'M2.75 4.25h10.5M6 4.25v-2h4v2M4 4.25l.5 9.5h7l.5-9.5',
  up: 'M8 13V3M4 7l4-4 4 4',
};

export const icon = (name: IconName): TemplateResult => glyph(name, all[name]);
