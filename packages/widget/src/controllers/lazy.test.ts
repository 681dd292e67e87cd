import { defineCE, expect, fixture, waitUntil } from '@open-wc/testing';
import { css, html, LitElement } from 'lit';
import { createTranslate } from '../messages/translate.ts';
import { Lazy } from './lazy.ts';

describe('Lazy', () => {
  it('says when a view could not be loaded, and shows it styled after Retry', async () => {
    let attempts = 0;
    const styles = css`
      b {
        color: rgb(1, 2, 3);
      }
    `;
    const tag = defineCE(
      class extends LitElement {
        #view = new Lazy(this, () =>
          attempts++ ? Promise.resolve({ styles }) : Promise.reject(new Error('offline')),
        );
        render() {
          return this.#view.render(createTranslate(), () => html`<b>Here</b>`);
        }
      },
    );
    const { shadowRoot } = await fixture(`<${tag}></${tag}>`);
    await waitUntil(() => shadowRoot.textContent.includes('could not be loaded'), '', { timeout: 20_000 });
    shadowRoot.querySelector('button').click();
    await waitUntil(() => shadowRoot.querySelector('b'), '', { timeout: 20_000 });
    expect(getComputedStyle(shadowRoot.querySelector('b')).color).to.equal('rgb(1, 2, 3)');
    expect(attempts).to.equal(2);
  });
});
