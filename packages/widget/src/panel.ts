// What the loader imports when a popup or a sidebar is first opened, or has a run to follow.
export { Panel } from './elements/agent-run/overlay/panel.ts';
