import { z } from 'zod';

export const httpConfig = z.looseObject({ url: z.string() });
export type HttpConfig = z.input<typeof httpConfig>;
