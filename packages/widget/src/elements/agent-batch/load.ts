export const loadBatch = () => import('./embed.ts');
