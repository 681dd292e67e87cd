import { expect } from '@open-wc/testing';
import { html } from 'lit';
import { runParts } from '../parts.ts';
import { descendants, mount } from '../testing/mount.ts';
import { stories } from '../testing/stories.ts';

const page = (scheme, style = '') =>
  html`<div style="width: 320px; color-scheme: ${scheme}; background: light-dark(#fff, #17181c); ${style}">
    <agent-conversation></agent-conversation><agent-approval></agent-approval><agent-status></agent-status>
  </div>`;

async function openEverything(stage) {
  for (const name of ['plan-heading', 'step-heading', 'trust', 'explain', 'edit']) {
    for (const button of stage.parts(name)) if (button.ariaExpanded !== 'true') button.click();
    await stage.settled();
  }
}

function expectNoOverflow(stage) {
  const { right } = stage.page.firstElementChild.getBoundingClientRect();
  const outside = stage
    .all('button, input, textarea, select, [part~=step], dd')
    .filter((element) => element.getBoundingClientRect().right > right);
  expect(outside.map(({ outerHTML }) => outerHTML)).to.eql([]);
}

describe('every state', () => {
  const sheet = new CSSStyleSheet();
  before(() => document.adoptedStyleSheets.push(sheet));
  afterEach(() => sheet.replaceSync(''));

  for (const [name, events] of Object.entries(stories)) {
    for (const scheme of ['light', 'dark']) {
      it(`${name}, ${scheme}: passes axe and fits 320 px, closed and opened`, async () => {
        const stage = await mount(events, page(scheme));
        expectNoOverflow(stage);
        await expect(stage.page).to.be.accessible();
        await openEverything(stage);
        expectNoOverflow(stage);
        await expect(stage.page).to.be.accessible();
      });
    }

    it(`${name}: the page can style each part, and there is no style attribute`, async () => {
      sheet.replaceSync(runParts.map((part) => `main ::part(${part}) { --${part}: reached }`).join(''));
      const stage = await mount(events);
      await openEverything(stage);
      const missed = stage
        .all('[part]')
        .flatMap((element) =>
          [...element.part].filter((part) => !getComputedStyle(element).getPropertyValue(`--${part}`)),
        );
      expect(missed).to.eql([]);
      expect(descendants(stage.page).filter((element) => element.hasAttribute('style'))).to.be.empty;
    });
  }

  for (const accent of ['#ffe600', '#767676', '#777', '#f00', '#0a8', '#000', '#fff']) {
    for (const scheme of ['light', 'dark']) {
      it(`keeps its contrast with the accent ${accent}, ${scheme}`, async () => {
        const stage = await mount(
          [...stories.final, ...stories.approval],
          page(scheme, `--agent-accent: ${accent}`),
        );
        await expect(stage.page).to.be.accessible();
      });
    }
  }

  it('has an axe check that can fail', async () => {
    const stage = await mount(stories.approval, page('light', '--agent-text: #ccc'));
    await expect(stage.page).not.to.be.accessible();
  });

  it('looks the same under a page’s resets', async () => {
    const stage = await mount(
      [...stories.final, ...stories.approval],
      page('light', 'display: block; --agent-font: serif'),
    );
    const look = () =>
      stage.all('[part]').map((element) => {
        const { color, fontSize, letterSpacing } = getComputedStyle(element);
        return [color, fontSize, letterSpacing, element.clientWidth, element.clientHeight].join();
      });
    await stage.emit({ type: 'run.finished', reason: 'stopped' });
    const before = look();
    sheet.replaceSync(
      '* { all: unset } html { font-size: 62.5%; color: red; letter-spacing: 3px; line-height: 3 }',
    );
    expect(look()).to.eql(before);
  });
});
