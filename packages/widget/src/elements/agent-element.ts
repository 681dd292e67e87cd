import { LitElement, nothing, type CSSResultGroup } from 'lit';
import { property } from 'lit/decorators.js';
import type { AgentView } from '../context.ts';
import { ViewConsumer } from '../controllers/view-consumer.ts';
import { baseStyles, tokens } from '../tokens.ts';

/**
 * An element of the family. It renders from the view of the `<agent-run>` above it, or of the one named by `for`.
 * A subclass implements `renderView`, and lists `AgentElement.styles` before its own.
 */
export abstract class AgentElement extends LitElement {
  static override styles: CSSResultGroup = [tokens, baseStyles];

  /** The id of an `<agent-run>` that is not an ancestor. */
  @property() for?: string;

  /** Absent until an `<agent-run>` has answered. */
  view?: AgentView;

  constructor() {
    super();
    this.addController(
      new ViewConsumer(this, (view) => {
        const before = this.view;
        this.view = view;
        if (!before || this.viewChanged(before, view)) this.requestUpdate();
      }),
    );
  }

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
