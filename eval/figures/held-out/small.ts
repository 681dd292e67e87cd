import { english } from './small-english.ts';
import { korean } from './small-korean.ts';

export const small = [...english, ...korean];
