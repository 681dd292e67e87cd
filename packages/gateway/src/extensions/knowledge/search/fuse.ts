import { bestFirst, type Match, type Ranking } from './rank.ts';
import { similarity, type Vector } from './vectors.ts';

export interface Nearness {
  query: Vector;
  /** Nearest first. */
  matches: Match[];
  /** The similarity that an unrelated question reaches. */
  chance: number;
}

/** How much of the way from chance to sameness a relevant passage has come. */
const leastLead = 0.2;
/** What meaning counts for, where the words bear out none of its nearest passages, and where all. */
const [leastShare, mostShare] = [0.2, 0.6];
const compared = 10;

/**
 * A weighted mean of both scores, each as a share of the best. A model that does not know the site's language would
 * spoil the ranking, so meaning counts for more the more it agrees with the words, or where they have found nothing.
 */
export function fuse(byWords: Ranking, { query, matches: near, chance }: Nearness): Ranking {
  if (near.length === 0) return byWords;
  const words = new Map(
    byWords.matches.map(({ entry, score }) => [entry, score / byWords.matches[0]!.score]),
  );
  const nearest = near.slice(0, compared);
  const agreement = byWords.isRelevant
    ? nearest.filter(({ entry }) => words.has(entry)).length / nearest.length
    : 1;
  const share = leastShare + (mostShare - leastShare) * agreement;

  const [best, enough] = [near[0]!.score, (1 - chance) * leastLead];
  const floor = near.length > compared ? Math.max(chance, near.at(-1)!.score) : chance;
  const lead = Math.max(best - floor, enough) || 1;
  const similarities = new Map(near.map(({ entry, score }) => [entry, score]));
  const matches = Array.from(new Set([...words.keys(), ...similarities.keys()]), (entry) => {
    const own = words.get(entry) ?? 0;
    // A passage that has no vector yet counts by its words alone.
    const cosine = entry.vector && (similarities.get(entry) ?? similarity(query, entry.vector));
    const meaning = cosine === undefined ? own : Math.max(0, cosine - floor) / lead;
    return { entry, score: (1 - share) * own + share * meaning };
  });
  return {
    ...byWords,
    matches: matches.filter(({ score }) => score > 0).toSorted(bestFirst),
    isRelevant: byWords.isRelevant || best - chance > enough,
  };
}
