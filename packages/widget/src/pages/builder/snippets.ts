import { inFrame, optionsOf, type Choices } from './choices.ts';

const entities: Record<string, string> = { '&': '&amp;', '"': '&quot;', '<': '&lt;', '>': '&gt;' };

/** A bracket would end a shortcode, and a curly quote would read as the end of its value. */
const escape = (text: string): string =>
  text.replaceAll(/[&"<>[\]“”]/g, (char) => entities[char] ?? `&#${char.charCodeAt(0)};`);

const written = (attributes: Record<string, string | undefined>): string[] =>
  Object.entries(attributes).flatMap(([name, value]) => (value ? `${name}="${escape(value)}"` : []));

const tag = (name: string, attributes: Record<string, string | undefined>): string =>
  // On one line: some editors turn each line break into markup.
  `<${name} ${written(attributes).join(' ')}></${name}>`;

export const snippets = {
  script(choices: Choices, gateway: string): string {
    const { accent, ...options } = optionsOf(choices);
    // With `gateway`, it also starts where an optimiser has moved the script.
    const element = tag('agent-run', { ...options, gateway, style: accent && `--agent-accent: ${accent}` });
    return `<script src="${escape(gateway)}/agent-run.js" defer></script>\n${element}`;
  },

  iframe(choices: Choices, gateway: string): string {
    const { agent = '', ...options } = optionsOf({ ...inFrame(choices), layout: 'inline' });
    const src = new URL(`${gateway}/embed/${agent}`);
    src.search = new URLSearchParams(options).toString();
    return tag('iframe', {
      src: src.href,
      title: options.heading ?? 'AI assistant',
      width: '100%',
      height: '600',
      // A frame whose colour scheme is not its document's gets an opaque background, which shows in the corners.
      style: 'border: 0; color-scheme: light',
      loading: 'lazy',
      allow: 'clipboard-write',
    });
  },

  shortcode: (choices: Choices): string => `[agent-run ${written(optionsOf(choices)).join(' ')}]`,
};

export type Kind = keyof typeof snippets;
