import { expect, waitUntil } from '@open-wc/testing';
import { html } from 'lit';
import { createTranslate } from '../../messages/translate.ts';
import { focused, mount, textOf } from '../../testing/mount.ts';
import { stories } from '../../testing/stories.ts';
import { sentenceOf } from '../../templates/audit-sentence.ts';

const user = { kind: 'user', id: 'ann' };
const entry = (n, action, fields = {}) => ({
  n,
  at: 1_800_000_000_000 + n,
  action,
  actor: user,
  run: 'r1',
  ...fields,
});

/** Serves `entries` two to a page. */
async function showing(entries) {
  const source = { asked: [], down: false };
  const controls = {
    threadId: 'one',
    explain: (error) => error.message,
    async audit(cursor = '0') {
      source.asked.push(cursor);
      if (source.down) throw new Error('The gateway is away.');
      const end = Number(cursor) + 2;
      return {
        entries: entries.slice(Number(cursor), end),
        next: end < entries.length ? String(end) : undefined,
      };
    },
  };
  const stage = await mount(stories.undoable, html`<agent-timeline style="height: 100px"></agent-timeline>`, {
    controls,
  });
  return { stage, source, lines: () => stage.parts('entry').map((each) => textOf(each.firstElementChild)) };
}

describe('<agent-timeline>', () => {
  it('pages through the trail, and then follows it from its last page', async () => {
    const entries = [
      entry(1, 'run.started'),
      entry(2, 'approval.resolved', { step: 'w1', outcome: 'approved' }),
      entry(5, 'run.accepted'),
    ];
    const { stage, source, lines } = await showing(entries);
    expect(lines()).to.eql(['You started a task.', 'You approved “Set the Trail jacket to $89”.']);
    expect(stage.part('entry-time').dateTime).to.equal('2027-01-15T08:00:00.001Z');
    await expect(stage.page).to.be.accessible();
    stage.part('more').focus();
    await stage.click('more');
    expect(focused() === stage.part('timeline')).to.be.true;

    await stage.emit({ type: 'text.delta', part: 'p1', offset: 0, text: 'Text leaves no entry.' });
    entries.push(entry(9, 'step.undone', { step: 'w1' }));
    await stage.emit({ type: 'step.undone', step: 'w1' });
    expect(lines().slice(2)).to.eql(['You accepted the answer.', 'You undid “Set the Trail jacket to $89”.']);
    expect(source.asked).to.eql(['0', '2', '2']);
  });

  it('keeps what it has when the gateway is away, and tries again', async () => {
    const entries = [entry(1, 'run.started')];
    const { stage, source, lines } = await showing(entries);
    source.down = true;
    entries.push(entry(2, 'run.accepted'));
    await stage.emit({ type: 'run.accepted' });
    await waitUntil(() => stage.parts('error').length, '', { timeout: 20_000 });
    expect(textOf(stage.part('error'))).to.contain('The gateway is away.');
    expect(lines()).to.have.length(1);
    source.down = false;
    await stage.click('reload');
    expect(lines()).to.have.length(2);
    expect(stage.parts('error')).to.be.empty;
  });

  it('keeps the newest entry in sight', async () => {
    const entries = [entry(1, 'run.started')];
    const { stage } = await showing(entries);
    entries.push(entry(2, 'run.accepted'));
    await stage.emit({ type: 'run.accepted' });
    const bottom = (element) => element.getBoundingClientRect().bottom;
    await waitUntil(() => bottom(stage.part('entry', 1)) <= bottom(stage.part('timeline')), '', {
      timeout: 20_000,
    });
    expect(stage.part('timeline').scrollTop).to.be.above(0);
  });

  it('shows nothing of another thread', async () => {
    const { stage } = await showing([entry(1, 'run.started')]);
    await stage.set({ controls: { ...stage.view.controls, threadId: undefined } });
    expect(stage.text).to.equal('Activity Nothing has happened in this conversation yet.');
  });
});

describe('sentenceOf', () => {
  const t = createTranslate();
  const tool = 'set_price';
  for (const [action, fields, sentence] of [
    [
      'approval.resolved',
      { tool, outcome: 'approved', edited: true },
      'You edited and approved “Set price”.',
    ],
    [
      'approval.resolved',
      { tool, outcome: 'rejected', actor: { kind: 'staff' } },
      'Staff rejected “Set price”.',
    ],
    ['approval.requested', { tool, approver: 'support' }, 'The agent asked staff to approve “Set price”.'],
    [
      'step.failed',
      { tool, outcome: 'timeout', outcomeUnknown: true },
      'It is not known whether “Set price” took effect.',
    ],
    ['plan.updated', { tools: ['search', tool, tool] }, 'The agent planned to use “Search” and “Set price”.'],
    ['from.the.future', {}, 'You: from.the.future'],
  ] as const) {
    it(`says “${sentence}”`, () => expect(sentenceOf(entry(1, action, fields), t)).to.equal(sentence));
  }

  it('names people for a reader who is not the user', () => {
    expect(sentenceOf(entry(1, 'run.started'), t, { named: true })).to.equal('ann started a task.');
  });

  it('takes a page’s own wording', () => {
    const own = createTranslate('de', {
      'audit.run.started': '{who} hast begonnen.',
      'audit.actor.you': 'Du',
    });
    expect(sentenceOf(entry(1, 'run.started'), own)).to.equal('Du hast begonnen.');
  });
});
