import { expect } from '@open-wc/testing';
import { emulateMedia, sendKeys } from '@web/test-runner-commands';
import { html } from 'lit';
import { descendants, focused, mount, openEverything } from '../testing/mount.ts';
import { stories } from '../testing/stories.ts';

const page = (scheme, style = '') =>
  html`<div style="width: 320px; color-scheme: ${scheme}; background: light-dark(#fff, #17181c); ${style}">
    <agent-conversation></agent-conversation><agent-approval></agent-approval><agent-status></agent-status>
  </div>`;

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

    it(`${name}: has no style attribute, and Tab reaches each control, with a ring that is not covered`, async () => {
      const stage = await mount(events, html`<button>Before</button>${page('light')}`);
      await openEverything(stage);
      expect(descendants(stage.page.lastElementChild).filter((element) => element.hasAttribute('style'))).to
        .be.empty;
      const left = new Set(stage.all('a, button, input:enabled, select, textarea').slice(1));
      stage.page.firstElementChild.focus();
      for (let presses = 0; left.size > 0 && presses < 80; presses++) {
        await sendKeys({ press: 'Tab' });
        const control = focused();
        if (!left.delete(control)) continue;
        expect(getComputedStyle(control).outlineStyle, control.outerHTML).to.equal('solid');
        const [{ x, y, width, height }] = control.getClientRects();
        const onTop = control.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
        expect(control.contains(onTop), control.outerHTML).to.be.true;
      }
      expect([...left].map(({ outerHTML }) => outerHTML)).to.eql([]);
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

  it('has black or white text of at least 4.5 to 1 on any accent', async () => {
    const stage = await mount(stories.approval, page('light'));
    const approve = stage.part('approve');
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const luminance = (color) => {
      canvas.fillStyle = color;
      canvas.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) =>
        value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const contrast = (text, ground) => Math.exp(Math.abs(Math.log(luminance(text) / luminance(ground))));
    const digits = '0369cf'.split('');
    for (const scheme of ['light', 'dark']) {
      stage.page.firstElementChild.style.colorScheme = scheme;
      for (const accent of digits.flatMap((r) => digits.flatMap((g) => digits.map((b) => `#${r}${g}${b}`)))) {
        stage.page.style.setProperty('--agent-accent', accent);
        const { color, backgroundColor } = getComputedStyle(approve);
        expect(contrast(color, backgroundColor), accent).to.be.at.least(4.5);
        // Links and labels take the accent's hue, on the accent's tint at worst.
        const label = getComputedStyle(stage.part('card-label')).color;
        expect(
          contrast(label, getComputedStyle(stage.part('goal')).backgroundColor),
          `${accent}, ${scheme}`,
        ).to.be.at.least(4.5);
      }
    }
  });

  describe('with the system’s settings', () => {
    afterEach(() => emulateMedia({ colorScheme: null, reducedMotion: null, forcedColors: null }));

    it('follows the page’s colour scheme as it changes', async () => {
      const stage = await mount(stories.final, page('light dark'));
      const surface = () => getComputedStyle(stage.part('plan')).backgroundColor;
      expect(surface()).to.equal('rgb(255, 255, 255)');
      await emulateMedia({ colorScheme: 'dark' });
      expect(surface()).to.equal('rgb(23, 24, 28)');
      stage.page.firstElementChild.style.colorScheme = 'light';
      expect(surface()).to.equal('rgb(255, 255, 255)');
    });

    it('moves nothing under reduced motion', async () => {
      const stage = await mount(stories.working);
      const moving = () => descendants(stage.page).flatMap((element) => element.getAnimations());
      expect(moving()).not.to.be.empty;
      await emulateMedia({ reducedMotion: 'reduce' });
      expect(moving()).to.be.empty;
    });

    it('tells things apart by more than colour under forced colours', async () => {
      await emulateMedia({ forcedColors: 'active' });
      const stage = await mount([...stories.markdown, ...stories.approval]);
      const style = (name) => getComputedStyle(stage.part(name));
      expect(style('approve').borderTopWidth).not.to.equal(style('reject').borderTopWidth);
      expect(style('icon-thumb-up').fill).not.to.equal(style('icon-thumb-down').fill);
      expect(style('goal').borderTopColor).to.equal(style('goal').color);
      expect(style('icon-done').color).to.equal(style('step-label').color);
    });
  });

  it('doubles its text, with nothing cut off, at twice the font size', async () => {
    for (const events of Object.values(stories)) {
      const stage = await mount(events, page('light', 'width: 640px; --agent-font-size: 28px'));
      expectNoOverflow(stage);
      const clipped = stage.all('button').filter((each) => each.scrollWidth > each.clientWidth + 4);
      expect(clipped.map(({ outerHTML }) => outerHTML)).to.eql([]);
      expect(getComputedStyle(stage.part('goal')).fontSize).to.equal('28px');
    }
  });
});
