import { h, type VNode } from '../patch.ts';

/** Words in Latin letters or digits, with the signs at their two ends. */
const run = /((?:(?<![^\s(])[-+./@#~]+)?[a-z\d](?:[\w +#./:=@~,-]*[\w+#/])?)/i;

/** Among right-to-left words, the signs of `--force`, `+966 50` or `C++` would go to the word's other end. */
export const isolateLatin = (text: string): VNode[] =>
  text
    .split(run)
    .map((part, index) => (index % 2 && /^\W|\W$/.test(part) ? h('bdi', { dir: 'ltr' }, [part]) : part));
