import type { Staff } from '@agent-run/protocol';
import { html, LitElement, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { html as staticHtml, literal, type StaticValue } from 'lit/static-html.js';
import { asFailure, type Failure } from '../../client/failure.ts';
import { define } from '../../define.ts';
import { icon, type IconName } from '../../icons.ts';
import { Api } from './api.ts';
import './assistant/screen.ts';
import { theirs } from './controls.ts';
import { currentRoute, href } from './route.ts';
import { styles } from './shell.styles.ts';
import { signIn } from './sign-in.ts';
import { consoleStyles } from './styles.ts';
import './screens/inbox.ts';
import './screens/overview.ts';
import './screens/run.ts';
import './screens/runs.ts';
import './screens/trail.ts';
import type { Screen } from './screens/screen.ts';
import { Waiting } from './waiting.ts';

interface Page {
  view: string;
  title: string;
  tag: StaticValue;
  /** Any of these roles shows it. `approver` stands for every role that a tool names as one. */
  roles: string[];
  /** A page with no icon is reached from the one that it is `under`. */
  icon?: IconName;
  under?: string;
}

const inbox: Page = {
  view: 'inbox',
  title: 'Inbox',
  tag: literal`console-inbox`,
  roles: ['operator', 'approver', 'editor'],
  icon: 'shield',
};

/** Everyone starts on the first that they have. */
const pages: Page[] = [
  {
    view: 'overview',
    title: 'Overview',
    tag: literal`console-overview`,
    roles: ['operator', 'debugger'],
    icon: 'clock',
  },
  {
    view: 'runs',
    title: 'Runs',
    tag: literal`console-runs`,
    roles: ['operator', 'debugger'],
    icon: 'comment',
  },
  { view: 'run', title: 'Run', tag: literal`console-run`, roles: ['operator', 'debugger'], under: 'runs' },
  { view: 'trail', title: 'Audit trail', tag: literal`console-trail`, roles: ['operator'], icon: 'history' },
  { view: 'assistant', title: 'Assistant', tag: literal`console-assistant`, roles: ['editor'], icon: 'edit' },
  inbox,
];

function pagesOf({ roles, approverRoles }: Staff): Page[] {
  const held = approverRoles.length > 0 ? [...roles, 'approver'] : roles;
  return pages.filter((page) => page.roles.some((role) => held.includes(role)));
}

/** Signs the person in, then shows the page that the address names. */
class AgentConsole extends LitElement {
  static override styles = [consoleStyles, styles];

  @state() private route = currentRoute();
  @state() private staff?: Staff;
  @state() private refusal?: Failure;
  @state() private entering = false;

  readonly #api = new Api((why) => this.#leave(why));
  readonly #waiting = new Waiting(this, this.#api);

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('hashchange', this.#follow);
    this.#api.takeLinkedToken();
    this.route = currentRoute();
    if (this.#api.hasCredentials) void this.#enter();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('hashchange', this.#follow);
  }

  readonly #follow = (): void => {
    if (this.#api.takeLinkedToken()) void this.#enter();
    const { view } = this.route;
    this.route = currentRoute();
    if (view !== this.route.view) void this.#focusPage();
  };

  async #focusPage(): Promise<void> {
    await this.updateComplete;
    const view = this.renderRoot.querySelector<Screen>('main > *');
    await view?.updateComplete;
    scrollTo(0, 0);
    view?.shadowRoot?.querySelector<HTMLElement>('h1')?.focus({ preventScroll: true });
  }

  async #enter(): Promise<void> {
    this.#leave();
    this.entering = true;
    try {
      await this.#api.start();
      this.staff = await this.#api.json<Staff>('admin/me');
      this.#waiting.start(this.staff);
    } catch (error) {
      this.refusal = asFailure(error);
    } finally {
      this.entering = false;
    }
  }

  #leave(why?: Failure): void {
    this.#waiting.stop();
    this.staff = undefined;
    this.refusal = why;
  }

  readonly #signOut = (): void => {
    this.#api.use();
    this.#leave();
  };

  readonly #signIn = async (token?: string): Promise<void> => {
    if (token !== undefined) this.#api.use(token);
    await this.#enter();
    if (this.staff) await this.#focusPage();
  };

  #page(staff: Staff): Page {
    const own = pagesOf(staff);
    return own.find(({ view }) => view === this.route.view) ?? own[0] ?? inbox;
  }

  protected override updated(): void {
    document.title = `${this.staff ? this.#page(this.staff).title : 'Sign in'} · agent-run console`;
  }

  #link(page: Page, shown: Page): unknown {
    const { items = [], more, handovers = 0 } = this.#waiting.state;
    const waiting = page === inbox ? items.length + handovers : 0;
    return (
      page.icon &&
      html`<a
        href=${href({ view: page.view })}
        aria-current=${page.view === (shown.under ?? shown.view) && 'page'}
      >
        ${icon(page.icon)}${page.title}
        ${waiting > 0 ? html`<span class="badge">${waiting}${more ? '+' : ''}<span class="sr"> waiting</span></span>` : nothing}
      </a>`
    );
  }

  protected override render(): unknown {
    const { staff, route } = this;
    const brand = html`<span class="brand"
      ><span class="logo">${icon('spark')}</span><b>agent-run</b> Console</span
    >`;
    if (!staff) {
      const retry = this.#api.hasCredentials ? () => this.#signIn() : undefined;
      return html`<main class="door">
        ${brand} ${signIn({ busy: this.entering, refusal: this.refusal, submit: this.#signIn, retry })}
      </main>`;
    }
    const page = this.#page(staff);
    const roles = [...staff.roles, ...staff.approverRoles];
    return html`<div class="frame">
      <header>
        ${brand}
        <nav aria-label="Console">${pagesOf(staff).map((each) => this.#link(each, page))}</nav>
        <div class="who">
          <p><b>${theirs(staff.name)}</b><span class="muted">${[...new Set(roles)].join(', ')}</span></p>
          <button class="small quiet" @click=${this.#signOut}>Sign out</button>
        </div>
      </header>
      <main>
        ${keyed(
          page.under && href(route),
          staticHtml`<${page.tag} .api=${this.#api} .staff=${staff} .route=${route} .waiting=${this.#waiting.state}></${page.tag}>`,
        )}
      </main>
    </div>`;
  }
}

define('agent-console', AgentConsole);
