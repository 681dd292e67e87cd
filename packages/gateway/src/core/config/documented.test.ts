import { readFileSync } from 'node:fs';
import { commandSchema, eventSchema } from '@agent-run/protocol';
import { expect, it } from 'vitest';
import { defaultLimits } from './limits.ts';

const page = (name) =>
  readFileSync(new URL(`../../../../../docs/reference/${name}.md`, import.meta.url), 'utf8');
const types = (union) => union.def.options.map(({ shape }) => shape.type.def.values[0]);

it.each([
  ['configuration', Object.keys(defaultLimits)],
  ['protocol', [...types(eventSchema), ...types(commandSchema)]],
])('docs/reference/%s.md leaves nothing out', (name, names) => {
  const text = page(name);
  expect(names.filter((item) => !new RegExp(`\`${item}[\` ]`).test(text))).toEqual([]);
});
