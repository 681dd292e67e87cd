/** Waits for all of them even if one fails, and throws the earliest error: later ones may only follow from it. */
export async function allEnded(work: Promise<unknown>[]): Promise<void> {
  const errors: unknown[] = [];
  await Promise.all(work.map((each) => each.catch((error: unknown) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}
