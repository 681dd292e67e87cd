import type { Rating, Run } from './state.ts';

/** The rating by which the run is listed. A better answer does not hide the complaint about the one before. */
export function listedRating({ earlierRatings = [], feedback }: Run): Rating | undefined {
  const ratings = earlierRatings.concat(feedback ?? []);
  return ratings.findLast(({ rating }) => rating === 'down') ?? ratings.at(-1);
}
