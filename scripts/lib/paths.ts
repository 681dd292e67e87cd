import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

export const root = join(import.meta.dirname, '../..');

export const fromRoot = (...parts: string[]): string => join(root, ...parts);

/** The built command line. */
export const bin = fromRoot(manifest.bin['agent-run']);
