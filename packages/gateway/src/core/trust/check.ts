import type { Check } from '@agent-run/protocol';
import type { Work } from '../util/slices.ts';
import { proveFigures } from './figures.ts';
import type { Presented } from './formulas/present.ts';
import { pagesOf, proveLinks } from './links.ts';
import { proofsOf } from './proofs.ts';
import { isFigure, withoutAddresses, withoutCode } from './text/literals.ts';
import { citesIn } from './text/sentences.ts';
import type { Checked, Evidence } from './types.ts';

const MOST_LISTED = 5;

export interface Verdict extends Checked {
  /** What is unproven and why, for the model. */
  problems: string[];
}

/** A check is left out when the answer has nothing of its kind. */
function counted(name: string, total: number, failures: string[], passed: string, failed: string): Check[] {
  const distinct = [...new Set(failures)];
  const more = distinct.length > MOST_LISTED ? ` and ${distinct.length - MOST_LISTED} more` : '';
  const detail =
    failures.length > 0 ? `${failed} ${distinct.slice(0, MOST_LISTED).join(', ')}${more}.` : passed;
  return total > 0 ? [{ name, passed: failures.length === 0, detail, total, failed: failures.length }] : [];
}

const orNone = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export function* check({ text, formulas }: Presented, evidence: Evidence, locale?: string): Work<Verdict> {
  const prose = withoutCode(text);
  const cites = citesIn(prose);
  const succeeded = new Set(evidence.sources.filter((source) => source.succeeded).map(({ cite }) => cite));
  const broken = cites.filter((cite) => !succeeded.has(cite));
  const links = yield* proveLinks(prose, evidence);
  const invented = links.filter(({ proven }) => !proven);
  const claims = withoutAddresses(withoutCode(text, isFigure));
  const { figures, proposed } = yield* proveFigures({ text: claims, formulas }, evidence);
  const written = figures.flatMap((figure) =>
    figure.at ? { ...figure, ...figure.at, text: text.slice(figure.at.start, figure.at.end) } : [],
  );
  const unproven = written.filter(({ proof }) => !proof);
  const suggested = proposed > 0 ? ` The assistant's own suggestions (${proposed}) cannot be checked.` : '';

  return {
    checks: [
      ...counted(
        'citations',
        cites.length,
        broken.map((cite) => `[${cite}]`),
        'Every citation points to a step that succeeded.',
        'No step that succeeded stands behind',
      ),
      ...counted(
        'figures',
        written.length,
        unproven.map((figure) => figure.text),
        `Every figure is from the results or your words, or was computed from them.${suggested}`,
        'Not proven by the results:',
      ),
      ...counted(
        'links',
        links.length,
        invented.map(({ address }) => address.slice(0, 200)),
        'Every link is from the results, the instructions or your words.',
        'Not found in the results:',
      ),
    ],
    marks: orNone(
      [...unproven, ...invented].map(({ start, end }) => ({ start, end })).sort((a, b) => a.start - b.start),
    ),
    proofs: orNone(proofsOf(figures, evidence, locale)),
    sources: orNone(yield* pagesOf(prose, evidence, formulas)),
    problems: [
      ...broken.map((cite) => `[^${cite}]: no result that succeeded has this number`),
      ...unproven.map(
        ({ formula, text: figure, problem }) => `${formula ? `{{${formula.source}}}` : figure}: ${problem}`,
      ),
      ...invented.map(({ address }) => `${address}: this link is not in the results`),
    ],
  };
}
