export interface Contestant {
  /** What a page adds to show it. `gateway` is ours; the others' files and `/chat` are the page's own. */
  embed(gateway: string): string;
  /** The same as a closed popup, and its button. */
  popup?: { embed(gateway: string): string; launcher: string };
  /** Selectors, which are tried in every shadow root. */
  input: string;
  /** Matches once all of the interface is there, if that is later than the field. */
  whole?: string;
  answer: string;
  /** Matches once the answer has ended. */
  ended: string;
}

const ours = (attributes: string) => (gateway: string) =>
  `<script src="${gateway}/agent-run.js" defer></script><agent-run agent="chat" ${attributes}></agent-run>`;

const persona = '/peers/@runtypelabs/persona/dist';
/** Its sanitiser and its storage are off, which is faster than its defaults. */
const personaConfig = `apiUrl: '/chat/events?done', parseSSEEvent: (event) => event, markdown: {}, sanitize: false, persistState: false`;

export const contestants = {
  'agent-run': {
    embed: ours('class="chat"'),
    popup: { embed: ours('layout="popup"'), launcher: '[part~=launcher]' },
    input: 'textarea[part~=input]',
    whole: '[part~=greeting]',
    answer: '[part~=answer]',
    ended: '.root:not(:has([aria-busy])) [part~=answer-actions]',
  },
  'deep-chat': {
    // With a font of the page's own it does not fetch one from Google. Its `readable` option lets
    // deltas run together, and `partialRender` then cuts code blocks apart.
    embed: () => `<script type="module" src="/peers/deep-chat/dist/deepChat.bundle.js"></script>
      <deep-chat class="chat" style="width: 480px; height: 600px; font-family: sans-serif"
        connect='{"url": "/chat/events", "stream": {"partialRender": true}}'></deep-chat>`,
    input: '#text-input[contenteditable=true]',
    answer: '.ai-message-text:not(.deep-chat-loading-message-bubble)',
    ended: '.ai-message-text:not(.streamed-message, .deep-chat-loading-message-bubble)',
  },
  Persona: {
    // Its installer would wait for an idle moment, and then fetch these two files one after the other.
    embed: () => `<link rel="stylesheet" href="${persona}/widget.css"><div class="chat"></div>
      <script src="${persona}/index.global.js"></script>
      <script>AgentWidget.initAgentWidget({ target: '.chat', config: { ${personaConfig}, launcher: { enabled: false, fullHeight: true } } })</script>`,
    popup: {
      embed: () => `<script>siteAgentConfig = { config: { ${personaConfig} } }</script>
        <script src="${persona}/install.global.js"></script>`,
      launcher: '[data-persona-root] button',
    },
    input: 'textarea',
    answer: '.persona-message-assistant-bubble',
    ended: '.persona-message-assistant-bubble .persona-message-actions',
  },
  floor: {
    embed: () => `<script src="/floor.js" defer></script><div class="chat"></div>`,
    input: 'textarea',
    answer: '.answer',
    ended: '.answer.ended',
  },
} satisfies Record<string, Contestant>;

export type Name = keyof typeof contestants;
export const names = Object.keys(contestants) as Name[];
