// What the loader imports: everything that the first answer needs.
export { mount } from './elements/agent-run/runtime.ts';

/** The gateway that served this chunk, which lies in its `agent-run/` folder. */
export const home = import.meta.url.replace(/\/[^/]*\/[^/]*$/, '');
