import type { Dimension } from '../results/dimensions.ts';
import type { Claim } from '../text/claims.ts';
import type { Trace } from './odds.ts';
import type { Pick } from './picks.ts';
import type { Subject } from './subjects.ts';

/** A claim that is being traced. */
export interface Figure extends Claim {
  trace?: Trace | undefined;
  picks: Map<Dimension, Pick>;
  subjects: Subject[];
  /** The words of its clause and headers. */
  words: Set<string>;
  /** The words of its label that are not names of rows: `revenue` in "North revenue was $120". */
  called: string[];
  /** The model passed this number into a call. */
  passed: boolean;
  /** It needs no source, being a suggestion or a period, though other figures may be worked out from it. */
  chosen: boolean;
}
