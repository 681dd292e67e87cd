import { z } from 'zod';

export const componentsConfig = z.union([z.boolean(), z.array(z.unknown())]);
export type ComponentsConfig = z.input<typeof componentsConfig>;
