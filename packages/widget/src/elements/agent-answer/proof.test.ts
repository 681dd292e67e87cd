import { expect, waitUntil } from '@open-wc/testing';
import { resetMouse, sendKeys, sendMouse } from '@web/test-runner-commands';
import { html } from 'lit';
import { focused, mount, textOf } from '../../testing/mount.ts';
import { answered, stories } from '../../testing/stories.ts';

const alone = html`<agent-answer></agent-answer><agent-trust></agent-trust>`;
const tipOf = async (stage) => {
  await waitUntil(() => stage.parts('proof').length > 0);
  return stage.part('proof');
};

describe("a figure's proof", () => {
  afterEach(() => resetMouse());

  it('opens with the focus, describes the figure, and closes on Escape', async () => {
    const stage = await mount(stories.proofs, alone);
    expect(stage.parts('proven').map(textOf)).to.eql(['33.0%', '$48,200', '$75']);
    const figure = stage.part('proven');
    figure.focus();
    const tip = await tipOf(stage);
    expect(figure.getAttribute('aria-describedby')).to.equal(tip.id);
    expect(textOf(tip)).to.contain(
      'Computed (48,200 − 71,900) ÷ 71,900 Revenue · Trail jacket · November 2026 71,900',
    );
    await expect(stage.page).to.be.accessible();
    await sendKeys({ press: 'ArrowRight' });
    expect(focused()).to.equal(stage.part('proven', 1));
    await waitUntil(() => stage.text.includes('Quoted Revenue · Trail jacket · December 2026 48,200 from'));
    await sendKeys({ press: 'Escape' });
    expect(stage.parts('proof')).to.be.empty;
  });

  it('follows the pointer, and gives only the step of a hidden result', async () => {
    const stage = await mount(stories.proofs, alone);
    const { x, y } = stage.part('proven', 2).getBoundingClientRect();
    await sendMouse({ type: 'move', position: [Math.round(x) + 4, Math.round(y) + 4] });
    expect(textOf(await tipOf(stage))).to.match(/^Quoted from [^·]+$/);
    await sendMouse({ type: 'move', position: [0, 0] });
    expect(stage.parts('proof')).to.be.empty;
  });
});

describe("an answer's sources", () => {
  it('are listed, and their citations lead to them', async () => {
    const stage = await mount(stories.proofs, alone);
    const address = 'https://shop.example/delivery';
    expect(stage.parts('citation').map((citation) => citation.getAttribute('href'))).to.eql([null, address]);
    expect(stage.parts('source').map((link) => [textOf(link), link.getAttribute('href')])).to.eql([
      ['Delivery and returns shop.example', address],
    ]);
  });

  it('lead nowhere but to the web, and an unproven link is marked', async () => {
    const sources = [{ cite: 1, title: 'A', url: 'javascript:void 0', at: [0] }];
    const story = stories.final.slice(0, -3);
    const stage = await mount(
      [...story, ...answered('[^1] https://made.example/up', { sources, marks: [{ start: 5, end: 28 }] })],
      alone,
    );
    expect(stage.all('a[href^=javascript]')).to.be.empty;
    expect(textOf(stage.part('untraced'))).to.equal('https://made.example/up');
  });
});

it('says beside the badge when there was nothing to check', async () => {
  const stage = await mount([...stories.final.slice(0, -3), ...answered('Done.', { checks: [] })], alone);
  expect(textOf(stage.part('trust-summary'))).to.equal('No figures or links to check');
});
