import { z } from 'zod';

export const a2aConfig = z.looseObject({ url: z.string() });
export type A2aConfig = z.input<typeof a2aConfig>;
