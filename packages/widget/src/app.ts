// What the loader imports: everything that the first answer needs.
// In this order, code that is alike lies within gzip's reach of 32 kB.
import './client/session.ts';
import './markdown/index.ts';
import './elements/agent-run/layout.ts';

export { mount } from './elements/agent-run/runtime.ts';

/** The gateway that served this chunk, which lies in its `agent-run/` folder. */
export const home = import.meta.url.replace(/\/[^/]*\/[^/]*$/, '');
