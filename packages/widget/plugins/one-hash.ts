import { hash } from 'node:crypto';
import type { Plugin, Rolldown } from 'vite';

/** Stands in a chunk's file name until the hash is known. */
export const hashPlaceholder = 'HASH00';

/**
 * Names all chunks by one hash of them all. The app names every chunk and every chunk names the app, so they change
 * together anyway, and fifty different hashes would only add to the first download.
 */
export function oneHash(): Plugin {
  return {
    name: 'one-hash',
    generateBundle(_, bundle) {
      const chunks = Object.values(bundle).filter((file): file is Rolldown.OutputChunk => 'code' in file);
      const digest = hash('sha256', chunks.map(({ code }) => code).join('')).slice(0, 8);
      const named = (text: string): string => text.replaceAll(hashPlaceholder, digest);
      for (const chunk of chunks) {
        chunk.fileName = named(chunk.fileName);
        chunk.code = named(chunk.code);
      }
    },
  };
}
