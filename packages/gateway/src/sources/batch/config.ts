import { z } from 'zod';

export const batchConfig = z.boolean();
export type BatchConfig = z.input<typeof batchConfig>;
