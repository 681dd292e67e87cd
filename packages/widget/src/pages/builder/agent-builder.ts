import { Task } from '@lit/task';
import { html, LitElement, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { icon } from '../../icons.ts';
import { baseStyles, tokens } from '../../tokens.ts';
import { pageStyles } from './agent-builder.styles.ts';
import { changed, choicesFrom, colourOf, inFrame, type Choices } from './choices.ts';
import { controlStyles } from './controls.styles.ts';
import { controls } from './controls.ts';
import { gateway, publicAgents, type Agent } from './gateway.ts';
import { showPreview } from './preview.ts';
import type { Kind } from './snippets.ts';
import { sharedStyles } from './styles.ts';

const blank = (title: string, content: TemplateResult): TemplateResult =>
  html`<section class="card blank">
    ${icon('info')}
    <h2>${title}</h2>
    ${content}
  </section>`;

/** The whole page: the choices, a live widget, the snippet and the checks. */
export class AgentBuilder extends LitElement {
  static override styles = [tokens, baseStyles, sharedStyles, pageStyles, controlStyles];

  @state() private choices = choicesFrom(new URLSearchParams(location.search));
  @state() private colourText = this.choices.accent;
  @state() private kind: Kind = 'script';
  @state() private stage?: Document | null;
  #saving?: ReturnType<typeof setTimeout>;

  readonly #agents = new Task(this, {
    task: publicAgents,
    args: () => [],
    onComplete: (agents) => {
      const agent = agents.find(({ id }) => id === this.choices.agent) ?? agents[0];
      this.choices = { ...this.choices, agent: agent?.id ?? '' };
    },
  });

  #set(name: keyof Choices, value: string): void {
    if (name === 'accent') this.colourText = value;
    const usable = name === 'accent' ? (colourOf(value) ?? this.choices.accent) : value;
    this.choices = { ...this.choices, [name]: usable };
    // Safari throws when the address changes as often as a dragged colour does.
    clearTimeout(this.#saving);
    this.#saving = setTimeout(
      () => history.replaceState(null, '', `?${new URLSearchParams(changed(this.choices))}`),
      400,
    );
  }

  /** The choices as the chosen kind of snippet can keep them. */
  get #kept(): Choices {
    return this.kind === 'iframe' ? inFrame(this.choices) : this.choices;
  }

  protected override updated(): void {
    if (this.stage) showPreview(this.stage, this.#kept);
  }

  protected override render(): TemplateResult {
    return html`<header>
        <span class="mark">${icon('spark')}</span>
        <h1>Add an agent to your site</h1>
        <span class="muted">agent-run builder</span>
      </header>
      <main>
        ${this.#agents.render({
          complete: (agents) =>
            agents.length > 0
              ? this.#steps(agents)
              : blank(
                  'No agent is open to visitors yet',
                  html`<p>
                      Every agent here is for signed-in users. Ask whoever runs this gateway to set
                      <code>access: 'public'</code> on one, and then reload this page.
                    </p>
                    <p>
                      On WordPress,
                      <a href="${gateway}/builder/agent-run-wordpress.zip" download>the plugin</a> can sign
                      your users in.
                    </p>`,
                ),
          error: () =>
            blank(
              'The gateway did not answer',
              html`<p role="alert">Check your connection. Your choices are kept.</p>
                <button class="primary" @click=${() => this.#agents.run()}>Try again</button>`,
            ),
        })}
      </main>`;
  }

  #steps(agents: Agent[]): TemplateResult {
    return html`<div class="pair">
        <section class="card choices" aria-labelledby="choose">
          <h2 id="choose"><span class="number">1</span> Make it yours</h2>
          ${controls(this.#kept, this.colourText, agents, this.kind === 'iframe', (name, value) => this.#set(name, value))}
        </section>
        <section class="card window" aria-labelledby="live">
          <div class="bar">
            <span class="dots"></span>
            <h2 id="live">Live preview</h2>
            <span class="muted">The real agent: ask it something</span>
          </div>
          <iframe
            title="The agent on an example page"
            src="${gateway}/builder/preview"
            @load=${({ target }: Event) => (this.stage = (target as HTMLIFrameElement).contentDocument)}
          ></iframe>
        </section>
      </div>
      <section class="card" aria-labelledby="paste">
        <h2 id="paste"><span class="number">2</span> Paste it into your site</h2>
        <builder-snippet
          .choices=${this.choices}
          .kind=${this.kind}
          .pick=${(kind: Kind) => (this.kind = kind)}
        ></builder-snippet>
      </section>
      <section class="card" aria-labelledby="check">
        <h2 id="check"><span class="number">3</span> Check that it will work</h2>
        <builder-checks .agent=${this.choices.agent} .agents=${agents.map(({ id }) => id)}></builder-checks>
      </section>`;
  }
}
