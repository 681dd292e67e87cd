import { answerOf, isWaiting, statusOf, trustOf, type Intent, type RunEvent } from '@agent-run/protocol';
import { ContextProvider } from '@lit/context';
import { asFailure, Failure, loaded } from '../../client/failure.ts';
import { Session } from '../../client/session.ts';
import type { Driver, DriverListener } from '../../client/driver.ts';
import { viewContext, type AgentView } from '../../context.ts';
import { createTranslate, loadTranslation, type Messages, type Translate } from '../../messages/translate.ts';
import { canExplain, explain, loadExplanations, type Names, type Wording } from '../../client/explain.ts';
import { changeIn } from './change.ts';
import { Layout } from './layout.ts';
import type { Runtime, Shell } from './shell.ts';

/** An attribute, as `name=value`, that is worth the download of a closer look: see `attribute-mistakes.ts`. */
const suspicious =
  /^preview|^(token|privacy|page)[_uc]|=[“”„‘’″]|^(layout|theme|transport)=(?!(inline|popup|sidebar|auto|light|dark|ndjson|sse)$)|^lang=(kr|jp|[a-z]{4})|^starters=\s*\[(?!")|^privacy-url=(?!https?:|\/)/i;

let replay: typeof import('../../client/replay.ts') | undefined;

/** Joins an `<agent-run>` to its driver: settings go in, and the view, attributes and events come out. */
class AgentRuntime implements Runtime {
  readonly #shell: Shell;
  readonly #home: string;
  readonly #layout: Layout;
  readonly #provider: ContextProvider<typeof viewContext, HTMLElement>;
  #driver?: Driver;
  #names: Names = { gateway: '', agent: '', src: '' };
  #words?: { lang: string; messages?: Messages; ready?: Promise<void> };
  /** Absent until the first language has arrived, so that English never flashes. */
  #t?: Translate;
  #advice?: unknown;
  /** The answer, while nothing but its text has come since the last whole view. */
  #writing?: string;
  #sawEvents?: boolean;
  #stale = true;
  #connected = false;

  constructor(shell: Shell, home: string) {
    const { element } = shell;
    this.#shell = shell;
    this.#home = home;
    this.#layout = new Layout(shell);
    this.#provider = new ContextProvider(element, { context: viewContext });
    element.addEventListener('agent-command', (event) => {
      if (this.#driver instanceof Session)
        this.#driver.command((event as CustomEvent<Intent>).detail).catch(() => {});
    });
    this.#configure();
  }

  get threadId(): string | undefined {
    return this.#driver?.state().controls?.threadId;
  }

  /** Put off, so that a move or several settings count as one change. */
  update(): void {
    this.#stale = true;
    queueMicrotask(() => this.#configure());
  }

  async command(intent: Intent): Promise<{ seq: number }> {
    this.#configure();
    const driver = this.#driver;
    // The page may have set a token in the same breath.
    const verifying = driver instanceof Session && driver.identified();
    if (verifying) await verifying;
    try {
      if (!(driver instanceof Session)) throw new Failure('read_only');
      return await driver.command(intent);
    } catch (error) {
      const failure = asFailure(error);
      throw Object.assign(new Error(await this.#tell(failure), { cause: failure }), { code: failure.code });
    }
  }

  #configure(): void {
    if (!this.#stale) return;
    this.#stale = false;
    const shell = this.#shell;
    const { element, settings } = shell;
    const { gateway, agent = '', src = '', transport, context, pageContext, tools } = settings;
    this.#translate(shell.lang() || 'en', settings.messages);
    this.#review();

    const names = { gateway: gateway || this.#home, agent, src };
    const pageData = (context || pageContext || tools) && (() => loaded(import('./page-data.ts')));
    // Fetched ahead. Each message asks again, and shows the failure if there still is one.
    if (pageData) pageData().catch(() => {});
    const sessionSettings = {
      ...settings,
      ...names,
      transport: transport?.toLowerCase(),
      pageData: async () => ({
        locale: shell.lang() || undefined,
        ...(pageData &&
          (await (await pageData()).pageDataOf(shell, (failure) => void this.#report(failure)))),
      }),
    };
    let driver = this.#driver;
    if (!driver || JSON.stringify(names) !== JSON.stringify(this.#names)) {
      driver?.close();
      const listener: DriverListener = {
        onChange: (events) => {
          if (driver === this.#driver) this.#publish(events);
        },
        onError: ({ failure, intent }) => {
          if (driver === this.#driver) void this.#report(failure, intent);
        },
      };
      if (names.src && !replay) return this.#loadReplay();
      this.#driver = driver =
        replay && names.src ? new replay.Replay(names.src, listener) : new Session(sessionSettings, listener);
      this.#names = names;
    } else if (driver instanceof Session) driver.configure(sessionSettings);

    if (element.isConnected) driver.connect();
    else driver.disconnect();
    this.#publish([]);
    if (element.isConnected && !this.#connected) this.#provider.hostConnected();
    this.#connected = element.isConnected;
  }

  #translate(lang: string, messages?: Messages): void {
    if (lang === this.#words?.lang && messages === this.#words.messages) return;
    const use = (translation?: Messages): void => {
      if (words === this.#words) this.#t = createTranslate(lang, messages, translation);
    };
    const words = (this.#words = {
      lang,
      messages,
      ready: loadTranslation(lang)?.then((translation) => {
        use(translation);
        this.#publish([]);
      }),
    });
    if (!words.ready) use();
  }

  #review(): void {
    const { attributes } = this.#shell.element;
    if (!this.#advice && ![...attributes].some(({ name, value }) => suspicious.test(`${name}=${value}`)))
      return;
    void Promise.all([import('./attribute-mistakes.ts').catch(() => {}), this.#words?.ready]).then(
      ([mistakes]) => {
        this.#advice = mistakes && this.#t && mistakes.review(this.#shell, this.#t);
        this.#publish([]);
      },
    );
  }

  #loadReplay(): void {
    this.#driver = undefined;
    import('../../client/replay.ts').then(
      (module) => {
        replay = module;
        this.update();
      },
      (cause: unknown) => this.#shell.fail(cause),
    );
  }

  #publish(events: RunEvent[]): void {
    const [driver, t] = [this.#driver, this.#t];
    if (!driver) return;
    const { element, settings, fire, floating } = this.#shell;
    const { error, agent, controls, loading, ...state } = driver.state();
    const run = state.thread.runs.at(-1);
    const answer = run && answerOf(run)?.id;
    const onlyText =
      events.length > 0 &&
      events.every((event) => event.type === 'text.delta' && event.run === run?.id && event.part === answer);
    const grew = onlyText && answer === this.#writing;
    this.#writing = onlyText && state.pending.length === 0 ? answer : undefined;
    this.#sawEvents ||= events.length > 0 && floating;
    this.#reflect('status', run && statusOf(run));
    this.#reflect('trust', run && trustOf(run));
    if (t && grew) this.#provider.setValue({ ...this.#provider.value, thread: state.thread });
    else if (t) {
      const { placeholder = '', notice = '', privacyUrl = '' } = settings;
      const shown = (error: unknown): string => {
        const wording = this.#explain(asFailure(error));
        return (element.preview && wording.told) || wording.shown;
      };
      const view: AgentView = {
        ...state,
        stamp: {},
        readOnly: !controls,
        problem:
          error && canExplain(error.failure)
            ? { code: error.failure.code, message: shown(error.failure), intent: error.intent }
            : undefined,
        heading: settings.heading || agent?.title || t('shell.heading'),
        lang: t.locale,
        t,
        controls: controls && {
          ...controls,
          placeholder,
          notice: `${notice}`,
          privacyUrl,
          explain: shown,
        },
        loadEarlier: () => driver.loadEarlier(),
        reconnect: () => driver.reconnect(),
      };
      this.#provider.setValue(view);
      const advice = element.preview && this.#advice;
      this.#layout.show({
        view,
        agent,
        loading,
        waiting: run && isWaiting(run),
        sawEvents: this.#sawEvents,
        advice,
        dismiss: () => driver.dismiss(),
      });
    }
    for (const event of events) {
      fire('agent-event', event);
      const change = controls && changeIn(event, state.thread);
      if (change) fire('agent-change', change);
    }
    if (t && !loading && driver instanceof Session) this.#takeUnsent(driver);
  }

  /** Once it is known who the user is, the session stores what they write. */
  #takeUnsent(session: Session): void {
    const { unsent } = this.#shell;
    this.#shell.unsent = undefined;
    unsent?.forget();
    if (unsent?.restored) session.reportUndelivered();
  }

  async #report(failure: Failure, intent?: Intent): Promise<void> {
    const message = await this.#tell(failure);
    this.#publish([]);
    // The gateway's own sentence may name the setting that its owner has to change.
    console.warn(
      `<agent-run> ${message}`,
      failure.cause ?? (failure.message === message ? '' : failure.message),
    );
    this.#shell.fire('agent-error', { code: failure.code, message, intent });
  }

  /** The sentence for whoever set the page up. */
  async #tell(failure: Failure): Promise<string> {
    await Promise.all([failure.code === 'unreachable' || loadExplanations(), this.#words?.ready]);
    const { told, shown } = this.#explain(failure);
    return told ?? shown;
  }

  #explain(failure: Failure): Wording {
    return explain(failure, this.#t ?? createTranslate(), this.#names);
  }

  #reflect(name: string, value: string | undefined): void {
    const { element } = this.#shell;
    if (!value) element.removeAttribute(name);
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

export function mount(shell: Shell, home: string): Runtime {
  return new AgentRuntime(shell, home);
}
