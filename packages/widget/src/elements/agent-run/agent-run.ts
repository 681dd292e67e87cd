// This file is in the loader, so it must not import Lit, or anything else of size.
import type { Intent, RunEvent, Status, Trust } from '@agent-run/protocol';
import type { GetToken } from '../../client/credentials.ts';
import { define } from '../../define.ts';
import type { Messages } from '../../messages/index.ts';
import { arrangedStyles, framedStyles } from './host.styles.ts';
import { gatewayOf, type Settings } from './settings.ts';

/** The `detail` of `agent-error`. A rejected command's error has the same `code` and `message`. */
export interface AgentError {
  code: string;
  message: string;
  /** The command that was refused or not delivered. */
  intent?: Intent;
}

/** What the element hands to the code that it loads. */
export interface Shell {
  element: HTMLElement;
  root: ShadowRoot;
  settings: Settings;
  /** The page arranges the family itself. */
  arranged: boolean;
  /** Says that code which the element needs did not arrive. */
  fail(cause: unknown): void;
}

export interface Runtime {
  readonly threadId?: string;
  /** The settings, the arrangement or the element's place have changed. */
  update(): void;
  command(intent: Intent): Promise<{ seq: number }>;
}

export interface App {
  mount(shell: Shell, home: string): Runtime;
  /** The gateway, unless the element names one. */
  home: string;
}

type LoadApp = (gateway?: string) => Promise<App>;

const attributes = {
  agent: 'agent',
  gateway: 'gateway',
  'token-url': 'tokenUrl',
  token: 'token',
  thread: 'thread',
  heading: 'heading',
  placeholder: 'placeholder',
  transport: 'transport',
  src: 'src',
} as const;

const properties = [...Object.values(attributes), 'getToken', 'messages'] as const;

let loadApp: LoadApp;

// A server has no DOM to extend.
const Base = (globalThis.HTMLElement as typeof HTMLElement | undefined) ?? (Object as never);

/**
 * Connects a page to an agent, and shares the run with the elements inside it and those that name it in `for`.
 * With neither, it shows the whole default layout, 600 px high unless the page sets a height.
 * @tag agent-run
 * @attr {string} agent - The agent's name in the gateway's config.
 * @attr {string} gateway - The gateway's URL. By default, where the script came from.
 * @attr {string} token-url - A route of the page's own site that answers `{token}` for the signed-in user.
 * @attr {string} token - The signed-in user's token, if there is no `token-url`.
 * @attr {string} thread - The thread to show. By default, the one that this user had open last.
 * @attr {'auto' | 'light' | 'dark'} theme - `auto` follows the page's colour scheme.
 * @attr {string} lang - By default, the page's language.
 * @attr {string} heading - By default, the agent's title.
 * @attr {string} placeholder - The text of the empty composer.
 * @attr {'ndjson' | 'sse'} transport - The format of the event stream.
 * @attr {string} src - The URL of an NDJSON event stream to show, read-only and with no gateway.
 * @attr {Status} status - Set by the element: the status of the latest run.
 * @attr {Trust} trust - Set by the element: how far the latest answer can be trusted.
 * @fires {CustomEvent<RunEvent>} agent-event - Each event of the thread, as it arrives.
 * @fires {CustomEvent<AgentError>} agent-error - Something could not be done.
 * @slot - The family's elements, in place of the default layout.
 * @csspart frame - The box around the default layout.
 * @csspart header - The row with the heading and its buttons.
 * @csspart heading - The heading.
 * @csspart history - The button that shows the list of threads.
 * @csspart new - A button that starts a new thread.
 * @csspart empty - What shows before the first message.
 * @csspart footer - The problem, the approvals, the status and the composer.
 * @csspart error - What went wrong, and how to fix it.
 * @csspart reconnect - The button that tries again.
 * @csspart dismiss - The button that closes the problem.
 */
export class AgentRun extends Base {
  static observedAttributes = [...Object.keys(attributes), 'lang', 'id'];

  declare agent?: string;
  declare gateway?: string;
  declare tokenUrl?: string;
  /** Setting the property leaves the token out of the page's HTML. */
  declare token?: string;
  declare thread?: string;
  declare heading?: string;
  declare placeholder?: string;
  declare transport?: 'ndjson' | 'sse';
  declare src?: string;
  /** Gives the user's token, and is called again when it expires. It outranks `token-url` and `token`. */
  declare getToken?: GetToken;
  /** Replaces strings, by key. */
  declare messages?: Messages;

  readonly #shell: Shell;
  readonly #sheet = new CSSStyleSheet();
  /** Holds the space, so that the page does not shift when the rest arrives. */
  readonly #stand = document.createElement('div');
  #loading?: Promise<Runtime>;
  #runtime?: Runtime;

  static {
    for (const name of properties) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get(this: AgentRun) {
          return this.#shell.settings[name];
        },
        set(this: AgentRun, value: unknown) {
          this.#set(name, value);
        },
      });
    }
  }

  constructor() {
    super();
    const root = this.attachShadow({ mode: 'open' });
    this.#shell = {
      element: this,
      root,
      settings: {},
      arranged: false,
      fail: (cause) => this.#showLoadFailure(cause),
    };
    this.#sheet.replaceSync(framedStyles);
    this.#stand.className = 'frame stand';
    root.adoptedStyleSheets = [this.#sheet];
    root.append(document.createElement('slot'), this.#stand);
    root.addEventListener('slotchange', () => this.#arrange());
    // An element with `for` makes itself known by asking for the view.
    this.addEventListener('context-request', (event) => event.composedPath()[0] === this && this.#arrange());
  }

  get theme(): string {
    return this.getAttribute('theme') ?? 'auto';
  }

  set theme(theme: string | undefined) {
    this.setAttribute('theme', theme ?? 'auto');
  }

  get status(): Status | undefined {
    return (this.getAttribute('status') as Status | null) ?? undefined;
  }

  get trust(): Trust | undefined {
    return (this.getAttribute('trust') as Trust | null) ?? undefined;
  }

  /** The id of the thread on show, once it has a message. */
  get threadId(): string | undefined {
    return this.#runtime?.threadId;
  }

  /** Starts a run, or adds to the one that is going. */
  send(text: string): Promise<{ seq: number }> {
    return this.command({ type: 'send', text });
  }

  stop(): Promise<{ seq: number }> {
    return this.command({ type: 'stop' });
  }

  /** Resolves when the gateway has accepted the command, with the `seq` of its first event. */
  command(command: Intent & { id?: string }): Promise<{ seq: number }> {
    const accepted = this.#load().then((runtime) => runtime.command(command));
    // The widget shows a failure and fires `agent-error`, so a caller need not catch it.
    accepted.catch(() => {});
    return accepted;
  }

  connectedCallback(): void {
    // What a page set before the upgrade hides the accessors.
    for (const name of [...properties, 'theme'] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#arrange();
    this.#load().catch(() => {});
  }

  disconnectedCallback(): void {
    this.#runtime?.update();
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (before === value) return;
    if (name in attributes) this.#set(attributes[name as keyof typeof attributes], value);
    else this.#arrange();
  }

  #set(name: keyof Settings, value: unknown): void {
    Reflect.set(this.#shell.settings, name, value ?? undefined);
    this.#runtime?.update();
  }

  #arrange(): void {
    const scope = this.getRootNode() as ParentNode;
    // A list of threads adds to the default layout. Editors leave line breaks and scripts behind.
    const arranged =
      !!this.querySelector(':scope > :not([slot], br, script, style, template, noscript, p:empty)') ||
      (!!this.id &&
        [...scope.querySelectorAll(`[for="${CSS.escape(this.id)}"]`)].some(({ localName }) =>
          /^agent-(?!threads$)/.test(localName),
        ));
    if (arranged !== this.#shell.arranged) this.#sheet.replaceSync(arranged ? arrangedStyles : framedStyles);
    this.#shell.arranged = arranged;
    this.#runtime?.update();
  }

  #load(): Promise<Runtime> {
    // The page may set `gateway` just after it adds the element.
    return (this.#loading ??= Promise.resolve()
      .then(() => loadApp(gatewayOf(this.#shell.settings)))
      .then(
        ({ mount, home }) => {
          return (this.#runtime = mount(this.#shell, home));
        },
        (cause: unknown) => {
          this.#loading = undefined;
          throw this.#showLoadFailure(cause);
        },
      ));
  }

  #showLoadFailure(cause: unknown): Error {
    const code = 'load_failed';
    const message =
      this.messages?.[`error.${code}`] ??
      'The assistant could not be loaded. Check your connection and reload the page. If that does not help, ' +
        'check the “gateway” attribute, and that the page’s Content-Security-Policy allows scripts from there.';
    this.#stand.textContent = message;
    this.#shell.root.append(this.#stand);
    this.#stand.setAttribute('part', 'error');
    this.#stand.setAttribute('role', 'alert');
    console.error(`<agent-run> ${message}`, cause);
    this.dispatchEvent(
      new CustomEvent('agent-error', { detail: { code, message }, bubbles: true, composed: true }),
    );
    return Object.assign(new Error(message, { cause }), { code });
  }
}

export function defineAgentRun(load: LoadApp): void {
  loadApp = load;
  define('agent-run', AgentRun);
}

declare global {
  interface HTMLElementTagNameMap {
    'agent-run': AgentRun;
  }
  interface HTMLElementEventMap {
    'agent-event': CustomEvent<RunEvent>;
    'agent-error': CustomEvent<AgentError>;
  }
}
