// What the loader imports for a popup or a sidebar. It is all that a closed one costs, so it has no Lit.
export { float } from './elements/agent-run/overlay/launcher.ts';
