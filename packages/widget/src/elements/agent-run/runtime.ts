import { statusOf, trustOf, type Intent, type RunEvent } from '@agent-run/protocol';
import { ContextProvider } from '@lit/context';
import { asFailure, Failure } from '../../client/failure.ts';

import { Session } from '../../client/session.ts';
import type { Source, SourceListener } from '../../client/source.ts';
import { viewContext, type AgentView } from '../../context.ts';
import { quietKeys } from '../../controllers/quiet-keys.ts';
import type { Messages, Translate } from '../../messages/index.ts';
import type { AgentError, Runtime, Shell } from './agent-run.ts';
import { explain, translator } from './explain.ts';
import { Layout } from './layout.ts';
import { gatewayOf, tidy } from './settings.ts';

let replay: typeof import('../../client/replay.ts') | undefined;

/** Joins an `<agent-run>` to its source: settings go in, and the view, attributes and events come out. */
class AgentRuntime implements Runtime {
  readonly #shell: Shell;
  readonly #home: string;
  readonly #layout: Layout;
  readonly #provider: ContextProvider<typeof viewContext, HTMLElement>;
  #source?: Source;
  #names = { gateway: '', agent: '', src: '' };
  #words: { lang: string; messages?: Messages; t: Translate } = { lang: '', t: translator() };
  #stale = true;
  #connected = false;

  constructor(shell: Shell, home: string) {
    const { element } = shell;
    this.#shell = shell;
    this.#home = home;
    this.#layout = new Layout(shell);
    this.#provider = new ContextProvider(element, { context: viewContext });
    element.addEventListener('agent-command', (event) => {
      if (this.#source instanceof Session)
        this.#source.command((event as CustomEvent<Intent>).detail).catch(() => {});
    });
    quietKeys(element);
    this.#configure();
  }

  get threadId(): string | undefined {
    return this.#source?.state().controls?.threadId;
  }

  /** Put off, so that a move or several settings count as one change. */
  update(): void {
    this.#stale = true;
    queueMicrotask(() => this.#configure());
  }

  async command(intent: Intent): Promise<{ seq: number }> {
    this.#configure();
    const source = this.#source;
    // The page may have set a token in the same breath.
    const doubt = source instanceof Session && source.identified();
    if (doubt) await doubt;
    try {
      if (!(source instanceof Session)) throw new Failure('read_only');
      return await source.command(intent);
    } catch (error) {
      const failure = asFailure(error);
      throw Object.assign(new Error(this.#explain(failure), { cause: failure }), { code: failure.code });
    }
  }

  #configure(): void {
    if (!this.#stale) return;
    this.#stale = false;
    const { element, settings } = this.#shell;
    const { messages, getToken } = settings;
    const lang = element.closest('[lang]')?.getAttribute('lang') || document.documentElement.lang || 'en';
    if (lang !== this.#words.lang || messages !== this.#words.messages) {
      this.#words = { lang, messages, t: translator(lang, messages) };
    }

    const names = {
      gateway: gatewayOf(settings) ?? this.#home,
      agent: tidy(settings.agent),
      src: tidy(settings.src),
    };
    const sessionSettings = {
      ...names,
      getToken,
      token: tidy(settings.token),
      tokenUrl: tidy(settings.tokenUrl),
      thread: tidy(settings.thread),
      transport: tidy(settings.transport).toLowerCase(),
    };
    let source = this.#source;
    if (!source || JSON.stringify(names) !== JSON.stringify(this.#names)) {
      source?.close();
      const listener: SourceListener = {
        onChange: (events) => {
          if (source === this.#source) this.#publish(events);
        },
        onTrouble: ({ failure, intent }) => {
          if (source === this.#source) this.#report(failure, intent);
        },
      };
      if (names.src && !replay) return this.#loadReplay();
      this.#source = source =
        replay && names.src ? new replay.Replay(names.src, listener) : new Session(sessionSettings, listener);
      this.#names = names;
    } else if (source instanceof Session) source.configure(sessionSettings);

    if (element.isConnected) source.connect();
    else source.disconnect();
    this.#publish([]);
    if (element.isConnected && !this.#connected) this.#provider.hostConnected();
    this.#connected = element.isConnected;
  }

  #loadReplay(): void {
    this.#source = undefined;
    import('../../client/replay.ts').then(
      (module) => {
        replay = module;
        this.update();
      },
      (cause: unknown) => this.#shell.fail(cause),
    );
  }

  #publish(events: RunEvent[]): void {
    const source = this.#source;
    if (!source) return;
    const { settings } = this.#shell;
    const { lang, t } = this.#words;
    const { trouble, title, controls, loading, ...state } = source.state();
    const view: AgentView = {
      ...state,
      readOnly: !controls,
      problem: trouble && {
        code: trouble.failure.code,
        message: this.#explain(trouble.failure),
        intent: trouble.intent,
      },
      heading: settings.heading || title || t('shell.heading'),
      lang,
      t,
      controls: controls && {
        ...controls,
        placeholder: settings.placeholder ?? '',
        explain: (error) => this.#explain(asFailure(error)),
      },
      loadEarlier: () => source.loadEarlier(),
      reconnect: () => source.reconnect(),
    };
    const run = state.thread.runs.at(-1);
    this.#reflect('status', run && statusOf(run));
    this.#reflect('trust', run && trustOf(run));
    this.#provider.setValue(view);
    this.#layout.show({ view, loading, dismiss: () => source.dismiss() });
    for (const event of events) this.#fire('agent-event', event);
  }

  #report(failure: Failure, intent?: Intent): void {
    const detail: AgentError = { code: failure.code, message: this.#explain(failure), intent };
    // The gateway's own sentence is written for the site's owner.
    console.warn(`<agent-run> ${failure.details.message ?? detail.message}`, failure.cause ?? '');
    this.#fire('agent-error', detail);
  }

  #explain(failure: Failure): string {
    return explain(failure, this.#words.t, this.#names);
  }

  #reflect(name: string, value: string | undefined): void {
    const { element } = this.#shell;
    if (!value) element.removeAttribute(name);
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }

  #fire(type: string, detail: unknown): void {
    this.#shell.element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

export function mount(shell: Shell, home: string): Runtime {
  return new AgentRuntime(shell, home);
}
