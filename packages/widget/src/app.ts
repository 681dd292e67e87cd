// What the loader imports: everything that the first answer needs.
// An element that a page may use by itself has a line here.
import './elements/agent-answer/agent-answer.ts';
import './elements/agent-approval/agent-approval.ts';
import './elements/agent-composer/agent-composer.ts';
import './elements/agent-conversation/agent-conversation.ts';
import './elements/agent-plan/agent-plan.ts';
import './elements/agent-status/agent-status.ts';
import './elements/agent-threads/agent-threads.ts';
import './elements/agent-timeline/agent-timeline.ts';
import './elements/agent-tools/agent-tools.ts';
import './elements/agent-trust/agent-trust.ts';

export { mount } from './elements/agent-run/runtime.ts';

/** The gateway that served this chunk, which lies in its `agent-run/` folder. */
export const home = import.meta.url.replace(/\/[^/]*\/[^/]*$/, '');
