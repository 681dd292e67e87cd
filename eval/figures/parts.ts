import { large } from './held-out/large.ts';
import { small } from './held-out/small.ts';
import { large as large1 } from './tuning/large-1.ts';
import { large as large2 } from './tuning/large-2.ts';
import { large as large3 } from './tuning/large-3.ts';
import { large as large4 } from './tuning/large-4.ts';
import { reports as reports1 } from './tuning/reports-1.ts';
import { reports as reports2 } from './tuning/reports-2.ts';
import { small as small1 } from './tuning/small-1.ts';
import { small as small2 } from './tuning/small-2.ts';
import { small as small3 } from './tuning/small-3.ts';
import { small as small4 } from './tuning/small-4.ts';

/** The parts share no data. Once the checker is changed for what the held-out part shows, that part is tuning data. */
export const parts = {
  tuning: [large1, large2, large3, large4, reports1, reports2, small1, small2, small3, small4].flat(),
  'held-out': [...large, ...small],
};
