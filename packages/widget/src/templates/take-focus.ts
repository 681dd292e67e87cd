import { noChange } from 'lit';
import { Directive, directive, type ElementPart } from 'lit/directive.js';

/** Focuses an element once, when it appears. Only for one that the person's own click has brought up. */
export const takeFocus: () => unknown = directive(
  class extends Directive {
    #done = false;

    render(): unknown {
      return noChange;
    }

    override update({ element }: ElementPart): unknown {
      // It is not in the document yet.
      if (!this.#done) queueMicrotask(() => (element as HTMLElement).focus());
      this.#done = true;
      return noChange;
    }
  },
);
