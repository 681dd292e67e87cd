import { large as heldOutLarge } from './held-out/large.ts';
import { small as heldOutSmall } from './held-out/small.ts';
import { large } from './tuning/large.ts';
import { small } from './tuning/small.ts';

/** The parts share no data. Once the checker is changed for what the held-out part shows, that part is tuning data. */
export const parts = {
  tuning: [...large, ...small],
  'held-out': [...heldOutLarge, ...heldOutSmall],
};
