import * as languages from '@speed-highlight/core/languages';
import { tokenizeWith, type ShjLanguageData } from '@speed-highlight/core/tokenize';
import { keepSelection } from '../load-selection.ts';

/** Other names for each grammar, and languages whose strings, numbers and comments are written the same way. */
const aliases = {
  bash: 'sh shell zsh console terminal powershell ps1',
  c: 'h cpp c++ objc',
  css: 'scss less',
  diff: 'patch',
  docker: 'dockerfile',
  go: 'golang',
  html: 'vue svelte',
  ini: 'env dotenv conf properties',
  java: 'cs c# csharp kotlin kt scala swift dart groovy',
  js: 'javascript jsx mjs cjs node php',
  json: 'jsonc json5 jsonl ndjson',
  make: 'makefile',
  md: 'markdown',
  pl: 'perl',
  py: 'python python3 ruby rb r',
  rs: 'rust',
  sql: 'mysql postgres postgresql psql sqlite plsql tsql',
  ts: 'typescript tsx',
  xml: 'svg',
  yaml: 'yml',
};

const grammars = new Map<string, ShjLanguageData>(Object.entries(languages));
for (const [grammar, names] of Object.entries(aliases)) {
  for (const name of names.split(' ')) grammars.set(name, grammars.get(grammar)!);
}

/** These are most of the tokens, and each span has to be styled and shaped by itself. */
const uncoloured = new Set(['oper', 'func']);

export function highlight(code: HTMLElement, language: string): void {
  const grammar = grammars.get(language);
  if (!grammar) return;
  const nodes = new DocumentFragment();
  const add = (text: string, token?: string): void => {
    if (!text) return;
    if (!token || uncoloured.has(token)) return nodes.append(text);
    const span = nodes.appendChild(document.createElement('span'));
    span.dataset.token = token;
    span.append(text);
  };
  tokenizeWith(code.textContent, grammar, add, { languages });
  nodes.normalize();
  const restore = keepSelection?.(code);
  code.replaceChildren(nodes);
  restore?.();
}
