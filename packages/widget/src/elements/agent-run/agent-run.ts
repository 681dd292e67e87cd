// This file is in the loader, so it must not import Lit, or anything else of size.
import type { Intent, RunEvent, Status, Trust } from '@agent-run/protocol';
import type { GetToken } from '../../client/credentials.ts';
import type { PageTools } from '../../client/page-tools.ts';
import { define } from '../../define.ts';
import { firstPaint } from '../../first-paint/index.ts';
import type { Messages } from '../../messages/translate.ts';
import { createShell } from './create-shell.ts';
import { settingOf, tidy } from './settings.ts';
import type { Load } from './shell.ts';

/** The `detail` of `agent-error`. A rejected command's error has the same `code` and `message`. */
export interface AgentError {
  code: string;
  /** The cause and the fix. For a mistake in the set-up it says more than visitors are shown. */
  message: string;
  /** The command that was refused or not delivered. */
  intent?: Intent;
}

/** The `detail` of `agent-change`. */
export interface AgentChange {
  tool: string;
  /** It is the tool's undo that took effect. */
  undone: boolean;
}

/** Each also has a property, in camel case. */
const attributes =
  'agent gateway token-url token thread heading placeholder transport src starters notice privacy-url page-context context'.split(
    ' ',
  );

const camel = (name: string): string => name.replace(/-(.)/, (_, letter: string) => letter.toUpperCase());

/** These are kept as attributes, where style sheets can see them. */
const choices: Record<string, string> = { layout: 'inline', theme: 'auto' };
const flags = ['open', 'preview'];
const reflected = ['layout', 'theme', ...flags];

const properties = [...attributes.map(camel), ...reflected, 'getToken', 'messages', 'tools'];

type Bag = Record<string, unknown>;

let load: Load;

// A server has no DOM to extend.
const Base = (globalThis.HTMLElement as typeof HTMLElement | undefined) ?? (Object as never);

/**
 * Connects a page to an agent, and shares the run with the elements inside it and those that name it in `for`.
 * With neither, it shows the whole default layout, 600 px high unless the page sets a height. The parts of the
 * elements in that layout can be reached through it too.
 * @tag agent-run
 * @attr {string} agent - The agent's name in the gateway's config.
 * @attr {string} gateway - The gateway's URL. By default, where the script came from.
 * @attr {string} token-url - A route of the page's own site that answers `{token}` for the signed-in user.
 * @attr {string} token - The signed-in user's token, if there is no `token-url`.
 * @attr {string} thread - The thread to show. By default, the one that this user had open last.
 * @attr {'inline' | 'popup' | 'sidebar'} layout - In the page's flow, or behind a launcher in its corner.
 * @attr {boolean} open - A popup or sidebar is open.
 * @attr {'auto' | 'light' | 'dark'} theme - `auto` follows the page's colour scheme, or else its colours.
 * @attr {string} lang - By default, the page's language. `en`, `de`, `fr`, `es`, `pt`, `zh`, `zh-Hant`, `ko`, `ja` and `ar` are built in.
 * @attr {string} heading - By default, the agent's title.
 * @attr {string} placeholder - The text of the empty composer.
 * @attr {string} starters - Messages to offer before the first one: separated by `|`, or a JSON list. By default, those that the site's editors have published.
 * @attr {string} notice - Replaces the line that says that this is an AI and that the conversation is stored. `off` hides it.
 * @attr {string} privacy-url - Adds a link to the site's privacy policy to the notice.
 * @attr {string} context - JSON or text that goes to the agent with each message, as data.
 * @attr {string} page-context - A CSS selector. The visible text of what it matches goes to the agent with each message.
 * @attr {'ndjson' | 'sse'} transport - The format of the event stream.
 * @attr {string} src - The URL of an NDJSON event stream to show, read-only and with no gateway.
 * @attr {boolean} preview - Explains mistakes in the set-up in the widget itself. Not for pages that visitors see.
 * @attr {Status} status - Set by the element: the status of the latest run.
 * @attr {Trust} trust - Set by the element: how far the latest answer can be trusted.
 * @fires {CustomEvent<RunEvent>} agent-event - Each event of the thread, as it arrives.
 * @fires {CustomEvent<AgentChange>} agent-change - A write or an undo has taken effect, so the page's data may be out of date.
 * @fires {CustomEvent<AgentError>} agent-error - Something could not be done, or the set-up has a mistake.
 * @fires {CustomEvent<boolean>} agent-toggle - A popup or sidebar has opened (`true`) or closed.
 * @slot - The family's elements, in place of the default layout.
 * @slot avatar - A picture before the heading.
 * @slot header - In place of the heading. The header's buttons stay.
 * @slot empty - In place of the greeting that shows before the first message. Starters stay.
 * @slot footer - Below the composer.
 * @slot launcher-icon - In place of the launcher's icon.
 * @cssprop [--agent-width=400px] - The width of a popup or sidebar.
 * @cssprop [--agent-offset=20px] - The launcher's distance from the corner of the page.
 * @csspart frame - The box around the default layout.
 * @csspart header - The row with the heading and its buttons.
 * @csspart heading - The heading.
 * @csspart trail - The button that shows the thread's audit trail.
 * @csspart history - The button that shows the list of threads.
 * @csspart new - A button that starts a new thread.
 * @csspart empty - What shows before the first message.
 * @csspart mark - The emblem above the greeting.
 * @csspart greeting - The first line of what shows before the first message.
 * @csspart hint - The line below the greeting.
 * @csspart starters - The list of messages on offer.
 * @csspart starter - A button that sends one of them.
 * @csspart footer - The problem, the approvals, the status and the composer.
 * @csspart error - What went wrong, and how to fix it.
 * @csspart advice - A mistake in an attribute, under `preview`.
 * @csspart reconnect - The button that tries again.
 * @csspart dismiss - The button that closes the problem.
 * @csspart panel - The window of a popup or sidebar.
 * @csspart close - The button that closes it.
 * @csspart launcher - The button that opens it.
 * @csspart launcher-working - The launcher, while a run is going out of sight.
 * @csspart launcher-waiting - The launcher, while a run waits for the person.
 * @csspart launcher-ended - The launcher, after a run has ended out of sight.
 * @csspart launcher-badge - The sign of those three states.
 */
export class AgentRun extends Base {
  static observedAttributes = [...attributes, ...reflected, 'lang', 'dir', 'id'];
  /** @internal */
  static firstPaint = firstPaint;

  /** The agent's name in the gateway's config. */
  declare agent?: string;
  /** The gateway's URL. By default, where the script came from. */
  declare gateway?: string;
  /** A route of the page's own site that answers `{token}` for the signed-in user. */
  declare tokenUrl?: string;
  /** The signed-in user's token. Setting the property leaves it out of the page's HTML. */
  declare token?: string;
  /** The thread to show. */
  declare thread?: string;
  /** In the page's flow, or behind a launcher in its corner. */
  declare layout: 'inline' | 'popup' | 'sidebar';
  /** Opens or closes a popup or sidebar. */
  declare open: boolean;
  /** `auto` follows the page's colour scheme, or else its colours. */
  declare theme: 'auto' | 'light' | 'dark';
  /** By default, the agent's title. */
  declare heading?: string;
  /** The text of the empty composer. */
  declare placeholder?: string;
  /** Messages to offer before the first one. */
  declare starters?: string | readonly string[];
  /** Replaces the line that says that this is an AI. `false` hides it. */
  declare notice?: string | boolean;
  /** The site's privacy policy. */
  declare privacyUrl?: string;
  /** Any JSON, or a function that gives it or a promise of it. It goes to the agent with each message, as data. */
  declare context?: unknown;
  /** A CSS selector for the text that goes to the agent with each message. */
  declare pageContext?: string;
  /** The format of the event stream. */
  declare transport?: 'ndjson' | 'sse';
  /** The URL of an NDJSON event stream to show. It may be a `blob:` URL. */
  declare src?: string;
  /** Explains mistakes in the set-up in the widget itself. */
  declare preview: boolean;
  /** Gives the user's token, and is called again when it expires. It outranks `token-url` and `token`. */
  declare getToken?: GetToken;
  /** Replaces strings, by key. */
  declare messages?: Messages;
  /** Functions that the page offers to the agent, by the names in its `pageTools`. */
  declare tools?: PageTools;

  readonly #shell = createShell(this, load);
  readonly #page = new MutationObserver(this.#shell.arrange);

  static {
    for (const name of properties) {
      const choice = choices[name];
      const flag = flags.includes(name);
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get(this: AgentRun) {
          if (flag) return this.hasAttribute(name);
          return choice ? this.getAttribute(name) || choice : (this.#shell.settings as Bag)[name];
        },
        set(this: AgentRun, value?: string) {
          if (flag) this.toggleAttribute(name, !!value || value === '');
          else if (choice) this.setAttribute(name, value ?? choice);
          else this.#set(name, value);
        },
      });
    }
  }

  /** The status of the latest run. */
  get status(): Status | undefined {
    return (this.getAttribute('status') as Status | null) ?? undefined;
  }

  /** How far the latest answer can be trusted. */
  get trust(): Trust | undefined {
    return (this.getAttribute('trust') as Trust | null) ?? undefined;
  }

  /** The id of the thread on show, once it has a message. */
  get threadId(): string | undefined {
    return this.#shell.runtime?.threadId;
  }

  /** Starts a run, or adds to the one that is going. The person's draft and its files stay in the composer. */
  send(text: string): Promise<{ seq: number }> {
    return this.command({ type: 'send', text });
  }

  /** Ends the run that is going. */
  stop(): Promise<{ seq: number }> {
    return this.command({ type: 'stop' });
  }

  /** Sends any command. Resolves when the gateway has accepted the command, with the `seq` of its first event. */
  command(command: Intent & { id?: string }): Promise<{ seq: number }> {
    const accepted = this.#shell.start().then((runtime) => runtime.command(command));
    // The widget shows a failure and fires `agent-error`, so a caller need not catch it.
    accepted.catch(() => {});
    return accepted;
  }

  /** @internal */
  connectedCallback(): void {
    // What a page set before the upgrade hides the accessors.
    for (const name of properties) {
      if (!Object.hasOwn(this, name)) continue;
      const value = (this as Bag)[name];
      delete (this as Bag)[name];
      (this as Bag)[name] = value;
    }
    // An app may switch its language or its colours without a reload.
    for (const node of [document.documentElement, document.body])
      if (node) this.#page.observe(node, { attributeFilter: ['lang', 'class', 'data-theme'] });
    this.#shell.arrange();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#page.disconnect();
    this.#shell.update();
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (before === value) return;
    if (attributes.includes(name)) return this.#set(camel(name), value);
    // Setting the value that it already has ends here.
    if (choices[name] && value) this.setAttribute(name, tidy(value).toLowerCase());
    this.#shell.arrange();
  }

  #set(name: string, value: unknown): void {
    (this.#shell.settings as Bag)[name] = settingOf(name, value);
    this.#shell.update();
  }
}

export function defineAgentRun(loadChunk: Load): void {
  load = loadChunk;
  define('agent-run', AgentRun);
}

declare global {
  interface HTMLElementTagNameMap {
    'agent-run': AgentRun;
  }
  interface HTMLElementEventMap {
    'agent-event': CustomEvent<RunEvent>;
    'agent-change': CustomEvent<AgentChange>;
    'agent-error': CustomEvent<AgentError>;
    'agent-toggle': CustomEvent<boolean>;
  }
}
