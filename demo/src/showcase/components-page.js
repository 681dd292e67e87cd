// What the page adds to its agent: an element of its own, and a function.
const look = new CSSStyleSheet();
look.replaceSync(`
  form { display: grid; gap: 8px; padding: 14px; border-radius: 12px; background: color-mix(in srgb, var(--accent) 10%, transparent) }
  output { font-size: 1.6em; font-weight: 600 }
  input { margin: 0; accent-color: var(--accent) }
  button { justify-self: end; padding: 6px 12px; border: 1px solid; border-radius: 8px; background: none; color: inherit; font: inherit; cursor: pointer }`);

/**
 * Has the user try out a discount on one product, and shows the price that follows.
 * @fires {CustomEvent<{ percent: number, price: number }>} discount-picked - Reply: the discount and its price.
 */
export class DiscountDial extends HTMLElement {
  /** The product's name. */
  product = '';
  /** Today's price, in US dollars. */
  price = 0;
  /** The largest discount on offer, in percent. */
  most = 40;
  /**
   * The widget sets it once the reply is given, also after a reload.
   * @type {{ percent: number } | undefined}
   * @internal
   */
  agentReply = undefined;

  connectedCallback() {
    if (this.shadowRoot) return;
    const form = document.createElement('form');
    const title = Object.assign(document.createElement('b'), {
      textContent: `Discount on the ${this.product}`,
    });
    const dial = Object.assign(document.createElement('input'), {
      type: 'range',
      max: this.most,
      step: 5,
      value: this.agentReply?.percent ?? 10,
      ariaLabel: 'Percent off',
    });
    const result = document.createElement('output');
    const button = Object.assign(document.createElement('button'), { textContent: 'Use this discount' });
    const picked = () => ({
      percent: dial.valueAsNumber,
      price: Math.round(this.price * (100 - dial.valueAsNumber)) / 100,
    });
    const show = () => (result.value = `$${picked().price.toFixed(2)} · ${picked().percent}% off`);
    dial.addEventListener('input', show);
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.dispatchEvent(new CustomEvent('discount-picked', { detail: picked() }));
    });
    form.append(title, result, dial, button);
    show();
    const root = this.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [look];
    root.append(form);
  }
}
customElements.define('discount-dial', DiscountDial);

// A sheet, since the page replaces its table whenever a step has finished.
const highlight = new CSSStyleSheet();
document.adoptedStyleSheets.push(highlight);

/** @param {{ product: string }} input */
function highlightProduct({ product }) {
  const selector = `tr[data-product="${CSS.escape(product)}"]`;
  if (!document.querySelector(selector)) throw new Error(`This page does not list the ${product}.`);
  highlight.replaceSync(`${selector} { background: color-mix(in srgb, var(--accent) 18%, transparent) }`);
  return { highlighted: product };
}

Object.assign(document.querySelector('agent-run') ?? {}, { tools: { highlight_product: highlightProduct } });
