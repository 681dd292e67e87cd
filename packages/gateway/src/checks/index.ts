import type { Check, Mark } from '@agent-run/protocol';
import type { Checked, Evidence } from './types.ts';

export type { Checked, Evidence, Source } from './types.ts';

export function checkAnswer(answer: string, { sources, userWords }: Evidence): Checked {
  const good = sources.filter((source) => source.succeeded);
  const text = answer.replace(/```[^]*?(?:```|$)|`[^`\n]*`/g, (code) => ' '.repeat(code.length));
  const checks: Check[] = [];
  const report = (name: string, total: number, bad: string[]) => {
    if (total === 0) return;
    const detail = bad.length > 0 ? `Not found: ${bad.slice(0, 5).join(', ')}.` : undefined;
    checks.push({ name, passed: bad.length === 0, detail, total, failed: bad.length });
  };

  const cites = [...text.matchAll(/\[\^(\d+)\]/g)];
  const broken = cites.filter((cite) => !good.some((source) => source.cite === Number(cite[1])));
  report(
    'citations',
    cites.length,
    broken.map(([cite]) => cite),
  );

  const evidence = JSON.stringify([good.map((source) => source.output), userWords]);
  const known = new Set(evidence.match(/\d+(?:\.\d+)?/g)?.map((digits) => Math.round(Number(digits))));
  const amounts = [...text.matchAll(/\$\d[\d,]*\d(?:\.\d+)?(?![\w.])/g)];
  const untraced = amounts.filter(([amount]) => !known.has(Math.round(Number(amount.replace(/[$,]/g, '')))));
  report(
    'figures',
    amounts.length,
    untraced.map(([amount]) => amount),
  );
  const marks: Mark[] = untraced.map(({ index, 0: amount }) => ({
    start: index,
    end: index + amount.length,
  }));
  return { checks, marks };
}
