import type { User } from '../core/config/types.ts';
import { head } from '../core/util/json.ts';

/** What the console calls a member of staff, whose id may be a mere number. */
export const displayName = ({ id, claims: { name } }: User): string =>
  typeof name === 'string' && /^\P{Cc}+$/u.test(name) ? head(name, 100) : id;
