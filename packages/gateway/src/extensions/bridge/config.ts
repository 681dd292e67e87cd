import { z } from 'zod';

export const bridgeConfig = z.boolean();
export type BridgeConfig = z.input<typeof bridgeConfig>;
