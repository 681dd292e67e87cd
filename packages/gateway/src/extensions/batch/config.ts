import { z } from 'zod';

/** `key` names the fields that say what a row is about. Rows that share them are duplicates, and never run at once. */
export const batchConfig = z.union([z.boolean(), z.strictObject({ key: z.array(z.string()).min(1) })]);
export type BatchConfig = z.input<typeof batchConfig>;
