import type { ChangeObserver } from '../../../core/threads/change.ts';
import { updateRunList } from './run-list.ts';
import { talliesOf } from './tally.ts';

/** Much of this cannot be worked out from the events afterwards, so it is kept whether or not anyone opens the console. */
export const recordChange: ChangeObserver = (draft) => {
  const tallies = talliesOf(draft);
  if (draft.changedWork) updateRunList(draft);
  return tallies;
};
