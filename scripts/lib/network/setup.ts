// Vitest's global setup.
export { guardNetwork as setup } from './index.ts';
