// What a reader is shown of a figure's proof. Of a result that `show` hides, that is only its number.
import type { Origin, Proof } from '@agent-run/protocol';
import { head } from '../util/json.ts';
import { isFilter, partsOf, working } from './formulas/parse.ts';
import { formatter, type Placed } from './formulas/present.ts';
import type { Figure } from './mismatches.ts';
import type { Match } from './search.ts';
import type { Cell, Row } from './results/walk.ts';
import type { Evidence } from './types.ts';

const MOST_PROOFS = 1000;
const MOST_ORIGINS = 12;

function labelsOf({ row, key, column, prose }: Cell): string[] {
  if (prose && !row.table.endsWith(':')) {
    const [from, to] = [Math.max(0, prose.start - 50), prose.end + 50];
    // Without the words that the cut went through.
    const quote = prose.text
      .slice(from, to)
      .replace(from ? /^\S{1,15} / : /^/, '')
      .replace(to < prose.text.length ? / \S{1,15}$/ : /$/, '');
    return [`“${from ? '…' : ''}${quote.toWellFormed().trim()}${to < prose.text.length ? '…' : ''}”`];
  }
  const rows: Row[] = [];
  for (let at = row; at.outer; at = at.outer) rows.unshift(at);
  const name = column === '*' ? '' : key.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ').trim();
  // The nearest rows say most, and a row's first labels are its names.
  const labels = rows
    .filter((each) => each.labels.length > 0 && (each === row || each.table.includes('[]')))
    .slice(-2)
    .flatMap((each) => each.labels.slice(0, 3));
  return [name.charAt(0).toUpperCase() + name.slice(1), ...labels]
    .filter(Boolean)
    .map((label) => head(label, 80));
}

export function proofsOf(figures: Figure[], { sources }: Evidence, locale?: string): Proof[] {
  const number = formatter(locale, { maximumFractionDigits: 10 });
  const worked = new Map<Placed | undefined, Omit<Proof, 'start' | 'end'>>();
  const originsOf = ({ cell, place: { source, given, visible, formula } }: Match): Origin[] =>
    worked.get(formula)?.from ?? [
      {
        cite: source?.cite,
        given,
        ...(visible && { value: number(cell.value), labels: given ? undefined : labelsOf(cell) }),
      },
    ];

  const hidesAny = sources.some(
    ({ succeeded, output, shown }) => succeeded && output !== null && shown !== 'all',
  );
  const proofs: Proof[] = [];
  for (const { at, formula, proof } of figures) {
    if (!proof || proofs.length === MOST_PROOFS) continue;
    let shown = worked.get(formula ?? proof[0]!.place.formula) ?? { from: proof.flatMap(originsOf) };
    if (formula?.computed) {
      const { read, formula: tree } = formula.computed;
      const isShown = (cite: number): boolean =>
        sources.some((source) => source.cite === cite && source.shown === 'all');
      // With one operand hidden, the others and the value would give it away.
      const isOpen =
        // A filter's bound may have been taken from a hidden result.
        !(hidesAny && partsOf(tree).some(isFilter)) &&
        read.every(({ cite }) => isShown(cite)) &&
        proof.every(({ place }) => place.visible || worked.get(place.formula)?.working);
      const from = [...read, ...shown.from].map((origin: Origin) =>
        isOpen ? origin : { cite: origin.cite, given: origin.given },
      );
      const distinct = [...new Map(from.map((origin) => [JSON.stringify(origin), origin])).values()];
      worked.set(
        formula,
        (shown = { from: distinct.slice(0, MOST_ORIGINS), working: isOpen ? working(tree, number) : '' }),
      );
    }
    if (at) proofs.push({ ...at, ...shown });
  }
  return proofs.sort((a, b) => a.start - b.start);
}
