import { readdirSync } from 'node:fs';
import type { Plugin } from 'vite';

const folder = new URL('../src/messages/translations/', import.meta.url);

/** The loader has room only for what a screen reader needs. Its other strings wait for the translation. */
const loaderKeys = ['shell.heading', 'composer.label', 'composer.send', 'status.sending'];

/** Fills in `src/messages/languages.ts` for an entry, from the translations, so that its few strings are not written twice. */
export function languages(entry?: string): Plugin {
  const keys = entry === 'panel' ? ['launcher.close'] : loaderKeys;
  return {
    name: 'languages',
    async config() {
      const found: Record<string, unknown> = {};
      for (const file of readdirSync(folder)) {
        const { default: strings } = await import(new URL(file, folder).href);
        found[file.replace('.ts', '')] = Object.fromEntries(keys.map((key) => [key, strings[key]]));
      }
      return { define: { LANGUAGES: JSON.stringify(found) } };
    },
  };
}
