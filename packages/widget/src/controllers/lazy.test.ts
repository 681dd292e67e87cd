import { defineCE, expect, fixture, waitUntil } from '@open-wc/testing';
import { css, html, LitElement } from 'lit';
import { createTranslate } from '../messages/translate.ts';
import { Lazy } from './lazy.ts';

describe('Lazy', () => {
  it('says when a view could not be loaded, and shows it styled after Retry', async () => {
    let attempts = 0;
    let isAway = true;
    const styles = css`
      b {
        color: rgb(1, 2, 3);
      }
    `;
    const tag = defineCE(
      class extends LitElement {
        #view = new Lazy(this, async () => {
          attempts++;
          if (isAway) throw new Error('offline');
          return { styles };
        });
        render() {
          return this.#view.render(createTranslate(), () => html`<b>Here</b>`);
        }
      },
    );
    const { shadowRoot } = await fixture(`<${tag}></${tag}>`);
    await waitUntil(() => shadowRoot.textContent.includes('could not be loaded'), '', { timeout: 20_000 });
    [isAway, attempts] = [false, 0];
    shadowRoot.querySelector('button').click();
    // Before any timer, so this is not one of the tries that it makes by itself.
    await shadowRoot.host.updateComplete;
    expect(attempts).to.equal(1);
    await waitUntil(() => shadowRoot.querySelector('b'), '', { timeout: 20_000 });
    expect(getComputedStyle(shadowRoot.querySelector('b')).color).to.equal('rgb(1, 2, 3)');
  });
});
