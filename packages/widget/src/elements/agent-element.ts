import { LitElement, nothing, type CSSResultGroup, type PropertyDeclarations } from 'lit';
import type { AgentView } from '../context.ts';
import { keepWheel } from '../controllers/keep-wheel.ts';
import { ViewConsumer } from '../controllers/view-consumer.ts';
import { baseStyles, tokens } from '../tokens.ts';

/**
 * An element of the family. It renders from the view of the `<agent-run>` above it, or of the one named by `for`.
 * A subclass implements `renderView`, and lists `AgentElement.styles` before its own.
 * @csspart icon - Each icon. It also has `icon-NAME`, such as `icon-done`, by which a page can replace it.
 * @csspart button - Each button, beside its own name.
 * @cssprop [--agent-accent=#3d5bdc] - Main buttons, links and highlights. Text on it is black or white, whichever reads better.
 * @cssprop [--agent-surface=light-dark(#fff, #17181c)] - The background.
 * @cssprop [--agent-text=light-dark(#1b1d24, #ebecf0)] - The text. Quieter text and fills are mixed from it and the surface.
 * @cssprop --agent-border - Frames and dividers. By default a faint mix of the text and the surface.
 * @cssprop --agent-success - What is done or verified. By default a green that reads where the text does.
 * @cssprop --agent-warning - What needs care, such as “Cannot be undone”. By default such an amber.
 * @cssprop --agent-danger - What has failed. By default such a red.
 * @cssprop --agent-focus - The ring around what has the focus. By default the colour of links.
 * @cssprop --agent-font - The font family. By default the page's.
 * @cssprop [--agent-font-size=14px] - The size of body text, from which all other text sizes follow.
 * @cssprop --agent-mono - The font family of code. By default the system's monospace font.
 * @cssprop [--agent-radius=12px] - The corners of frames. Those of controls follow from it.
 */
export abstract class AgentElement extends LitElement {
  static override styles: CSSResultGroup = [tokens, baseStyles];
  // Not by decorators, which would add 0.5 kB gzipped to the first download.
  static override properties: PropertyDeclarations = { for: {} };

  /** The id of an `<agent-run>` that is not an ancestor. */
  for?: string;

  /** Absent until an `<agent-run>` has answered. */
  view?: AgentView;

  constructor() {
    super();
    keepWheel(this);
    this.addController(
      new ViewConsumer(this, (view) => {
        const before = this.view;
        this.view = view;
        if (view.stamp && view.stamp === before?.stamp) this.answerGrew();
        else if (!before || this.viewChanged(before, view)) this.requestUpdate();
      }),
    );
  }

  /** Called in place of `viewChanged` for each further piece of the answer, which few elements show. */
  protected answerGrew(): void {}

  /** Whether a new view calls for a render. */
  protected viewChanged(before: AgentView, view: AgentView): boolean {
    return before !== view;
  }

  protected renderView(_view: AgentView): unknown {
    return nothing;
  }

  protected override render(): unknown {
    return this.view ? this.renderView(this.view) : nothing;
  }
}
