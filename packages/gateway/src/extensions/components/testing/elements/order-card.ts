import type { Category, Delivery, Line } from './types.ts';

/**
 * Shows one order, and has the user confirm or cancel it.
 * @fires {CustomEvent<{ confirmed: boolean } & Partial<Pick<Line, 'gift'>>>} order-decided - Reply: the decision.
 * @fires order-opened - The lines were unfolded.
 */
export class OrderCard extends HTMLElement {
  /** The order's number. */
  order!: string;
  lines!: Line[];
  delivery?: Delivery;
  status: 'open' | 'paid' = 'open';
  labels?: Record<string, string>;
  compact = false;
  placed?: Date;
  category?: Category;
  /** @internal */
  cache?: Map<string, string>;
  protected busy = false;

  get count(): number {
    return this.lines.length;
  }
}

customElements.define('order-card', OrderCard);
