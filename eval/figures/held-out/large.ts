import { english } from './large-english.ts';
import { korean } from './large-korean.ts';

export const large = [...english, ...korean];
