import { tableEndings } from '../../core/files/types.ts';

/** What every provider takes as it is. SVG is not among them: it is a document that can hold scripts. */
export const binaryTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'application/pdf'];
export const textEndings = ['.txt', '.md', '.json', '.log'];
export const endings = [...textEndings, ...Object.keys(tableEndings)];
