import { readdirSync } from 'node:fs';
import type { Case } from './write.ts';

/** The parts share no data. Once the checker is changed for what the held-out part shows, that part is tuning data. */
export const PARTS = ['tuning', 'held-out'];

/** The cases of every file in a part's folder. */
export async function readPart(part: string): Promise<Case[]> {
  const folder = new URL(`${part}/`, import.meta.url);
  const files = readdirSync(folder).toSorted();
  const modules: { default: Case[] }[] = await Promise.all(
    files.map((file) => import(new URL(file, folder).href)),
  );
  return modules.flatMap((each) => each.default);
}
