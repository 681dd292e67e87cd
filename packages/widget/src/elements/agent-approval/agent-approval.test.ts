import { expect, waitUntil } from '@open-wc/testing';
import { sendKeys, sendMouse } from '@web/test-runner-commands';
import { html } from 'lit';
import { focused, mount, textOf } from '../../testing/mount.ts';
import { asked, notification, planned, stories } from '../../testing/stories.ts';

const centre = (element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
};
const alone = html`<agent-approval></agent-approval>`;

async function editing(input, schema = {}) {
  const stage = await mount([...planned(), asked({ input, schema })], alone);
  await stage.click('edit');
  return stage;
}

async function approved(stage) {
  await stage.click('approve');
  return stage.commands.at(-1)?.input;
}

describe('<agent-approval>', () => {
  for (const [name, body, words] of [
    ['shows the fields of a body beside the others', { state: 'closed' }, 'ID 7 State closed'],
    ['keeps a body apart whose field would hide another', { id: 8 }, 'ID 7 Body ID 8'],
  ]) {
    it(name, async () => {
      const stage = await mount([...planned(), asked({ input: { id: 7, body } })], alone);
      await waitUntil(() => stage.text.includes(words));
    });
  }

  it('says what will happen, to what, whether it can be undone and when it expires', async () => {
    const stage = await mount([...planned(), asked({ preview: { amountPaid: 120 } })], alone);
    for (const words of [
      'Notify the sales team',
      'sales@shop.example',
      'Urgent No',
      'Amount paid 120',
      'Cannot be undone',
      'Expires in 15 minutes',
    ]) {
      expect(stage.text).to.contain(words);
    }
    expect(stage.parts('remember')).to.be.empty;
    await stage.click('approve');
    expect(stage.commands).to.eql([{ type: 'approve', approval: 'a1' }]);
  });

  it('approves nothing and leaves the draft alone when it appears during typing', async () => {
    const stage = await mount(planned(), html`${alone}<textarea></textarea>`);
    const box = stage.page.querySelector('textarea');
    box.focus();
    await sendKeys({ type: 'make it' });
    await stage.emit(asked());
    await sendKeys({ type: ' Friday \n \n' });
    expect(stage.commands).to.be.empty;
    expect(box.value).to.equal('make it Friday \n \n');
    expect(focused() === box).to.be.true;
  });

  it('shows invisible and reordering characters, in values, keys and the heading', async () => {
    const input = { 'to\u200d': 'a\u200bb\u202ec\u{e0041}\u00a0d', note: '안녕 ❤️\n<b>x</b>' };
    const plan = {
      type: 'plan.updated',
      steps: [{ id: 's4', description: 'Pay\u202e', tool: 'pay', risk: 'write' }],
    };
    const stage = await mount([...planned(), plan, asked({ input })], alone);
    expect(stage.all('mark').map(textOf)).to.eql([
      'U+202E',
      'U+200D',
      'U+200B',
      'U+202E',
      'U+E0041',
      'U+00A0',
    ]);
    expect(stage.text).to.contain('안녕 ❤️ <b>x</b>');
  });

  it('shows all of a very long input and keeps the buttons in reach', async () => {
    const body = `${'word '.repeat(20_000)}END`;
    const stage = await mount(
      [...planned(), asked({ input: { body, to: Array.from({ length: 300 }, (_, n) => `u${n}`) } })],
      alone,
    );
    expect(stage.text).to.contain(body).and.contain('u299');
    await sendMouse({ type: 'click', position: centre(stage.part('approve')) });
    expect(stage.commands).to.have.length(1);
  });

  it('shows the next of two long approvals from its start', async () => {
    const input = { body: 'word '.repeat(2000) };
    const stage = await mount(
      [...planned(), asked({ input }), asked({ approval: 'a2', step: 's3', input })],
      alone,
    );
    const [cards] = stage.all('.cards');
    cards.scrollTop = 500;
    await stage.emit({ type: 'approval.resolved', approval: 'a1', decision: 'approved' });
    expect(cards.scrollTop).to.equal(0);
  });

  it('never lays the buttons of a later approval over its input', async () => {
    const second = asked({ approval: 'a2', step: 's3', input: { body: 'word '.repeat(2000) } });
    const stage = await mount([...planned(), asked(), second], alone);
    const [body, foot] = [stage.all('.body')[1], stage.part('card-footer', 1)];
    expect(foot.getBoundingClientRect().top).to.be.at.least(body.getBoundingClientRect().bottom);
  });

  it('passes no tick, text, focus or click to the card that the next run has in its place', async () => {
    const waiting = (n) => [
      ...planned(),
      asked({ approval: `a${n}`, canRemember: true }),
      { type: 'question.asked', request: `q${n}`, prompt: `Question ${n}` },
    ];
    const stage = await mount(waiting(1), alone);
    await stage.click('remember-box');
    await stage.fill('Question 1', 'Yes');
    const approve = stage.part('approve');
    approve.focus();
    const emitted = stage.emit({ type: 'run.finished', reason: 'stopped' }, ...waiting(2));
    await stage.page.firstElementChild.updateComplete;
    stage.part('approve').dispatchEvent(new MouseEvent('click', { detail: 1 }));
    await emitted;
    expect(stage.commands).to.be.empty;
    expect([stage.part('remember-box').checked, stage.control('Question 2').value]).to.eql([false, '']);
    expect([approve.isConnected, focused().localName]).to.eql([false, 'div']);
  });

  it('sends each decision to its own call, out of order', async () => {
    const stage = await mount(
      [...planned(), ...[1, 2, 3].map((n) => asked({ approval: `a${n}`, step: `s${n}` }))],
      alone,
    );
    await stage.click('approve', 2);
    await stage.emit({ type: 'approval.resolved', approval: 'a3', decision: 'approved' });
    await stage.click('reject', 0);
    await stage.emit({ type: 'approval.resolved', approval: 'a1', decision: 'rejected' });
    await stage.click('approve');
    expect(stage.commands.map(({ type, approval }) => `${type} ${approval}`)).to.eql([
      'approve a3',
      'reject a1',
      'approve a2',
    ]);
  });

  it('does not let a double click approve the next one', async () => {
    const stage = await mount([...planned(), asked(), asked({ approval: 'a2', step: 's3' })], alone);
    const click = (detail) => stage.part('approve').dispatchEvent(new MouseEvent('click', { detail }));
    const ready = () =>
      waitUntil(() => stage.part('approve').ariaDisabled === 'false', '', { timeout: 20_000 });
    await ready();
    click(1);
    await stage.emit({ type: 'approval.resolved', approval: 'a1', decision: 'approved' });
    await ready();
    click(2);
    expect(stage.commands).to.have.length(1);
    click(1);
    // A double tap, which some touch screens report as two first clicks.
    click(1);
    expect(stage.commands.map(({ approval }) => approval)).to.eql(['a1', 'a2']);
  });

  it('keeps the keyboard nearby after a decision, but not on the next Approve', async () => {
    const stage = await mount([...planned(), asked(), asked({ approval: 'a2', step: 's3' })], alone);
    stage.part('approve').focus();
    await sendKeys({ press: 'Enter' });
    await stage.emit({ type: 'approval.resolved', approval: 'a1', decision: 'approved' });
    await sendKeys({ press: 'Enter' });
    expect(stage.commands).to.have.length(1);
    expect(document.activeElement.localName).to.equal('agent-approval');
  });

  it('leaves a call that staff decide to them', async () => {
    const stage = await mount(stories.staff);
    for (const name of ['card-label', 'step-state', 'activity'])
      expect(textOf(stage.part(name))).to.contain('Waiting for staff');
    expect([...stage.part('approval').querySelectorAll('button, input')].map(textOf)).to.eql([
      'Withdraw request',
    ]);
    expect(stage.all('.i-spinner')).to.be.empty;
    await stage.click('withdraw');
    expect(stage.commands).to.eql([{ type: 'withdraw', approval: 'a1' }]);
  });

  it('sends no second decision while one is on its way', async () => {
    const stage = await mount(stories.approval, alone, { pending: [{ type: 'reject', approval: 'a1' }] });
    await stage.click('approve');
    expect(stage.commands).to.be.empty;
  });

  it('rejects with a reason, and remembers only when asked', async () => {
    const stage = await mount([...planned(), asked({ canRemember: true })], alone);
    await stage.click('remember');
    await stage.click('approve');
    await stage.click('explain');
    await sendKeys({ type: 'Not yet\n' });
    expect(stage.commands).to.eql([
      { type: 'approve', approval: 'a1', remember: true },
      { type: 'reject', approval: 'a1', reason: 'Not yet' },
    ]);
  });

  for (const [event, reason] of [
    [{ type: 'approval.resolved', approval: 'a1', decision: 'expired' }, 'Approval expired'],
    [{ type: 'run.finished', reason: 'stopped' }, 'Stopped before it ran'],
  ] as const) {
    it(`has no buttons left, and the step says "${reason}"`, async () => {
      const stage = await mount(stories.approval);
      await stage.emit(event);
      expect([...stage.parts('approve'), ...stage.parts('reject')]).to.be.empty;
      expect(textOf(stage.part('step', 3))).to.contain(reason);
    });
  }

  it('takes the buttons away at the time of expiry, before the gateway says so', async () => {
    const stage = await mount([...planned(), asked({ expiresAt: Date.now() + 1200 })], alone);
    await waitUntil(() => stage.text.includes('Approval expired'), '', { timeout: 20_000 });
    expect(stage.parts('approve')).to.be.empty;
  });

  it('still offers the buttons on a device whose clock is hours ahead', async () => {
    const stage = await mount([...planned(), asked({ expiresAt: Date.now() - 5 * 3_600_000 })], alone);
    expect(stage.parts('approve')).to.have.length(1);
  });

  describe('editing', () => {
    it('is not offered without a schema, as the gateway would refuse the edit', async () => {
      const stage = await mount([...planned(), asked({ schema: undefined })], alone);
      expect(stage.parts('approve')).to.have.length(1);
      expect(stage.parts('edit')).to.have.length(0);
    });

    it('sends 10 for 100, and the rest exactly as it was', async () => {
      const rest = {
        memo: ' a\r\nb ',
        zip: '007',
        gone: null,
        empty: '',
        rate: 0.1 + 0.2,
        extra: { deep: [1, null, { x: [] }] },
      };
      const schema = {
        type: 'object',
        properties: {
          amount: { type: 'number' },
          unset: { type: 'boolean', default: true },
          memo: { type: 'string' },
        },
      };
      const stage = await editing({ amount: 100, ...rest }, schema);
      stage.control('Amount').select();
      await sendKeys({ type: '10.05' });
      for (let left = 3; left > 0; left--) await sendKeys({ press: 'Backspace' });
      await sendKeys({ press: 'Enter' });
      expect(stage.commands).to.be.empty;
      expect(JSON.stringify(await approved(stage))).to.equal(JSON.stringify({ amount: 10, ...rest }));
    });

    it('sends no input when nothing was changed, or the edits were cancelled', async () => {
      const stage = await editing(notification, asked().schema);
      await stage.click('approve');
      await stage.fill('Subject', 'Other');
      await stage.click('edit');
      await stage.click('approve');
      expect(stage.commands.map((command) => 'input' in command)).to.eql([false, false]);
    });

    it('edits lists, choices, booleans, nested objects, and optional and nullable fields', async () => {
      const stage = await editing(
        { to: ['a', 'b'], urgent: false, level: 1, cc: 'x', until: 'May', owner: { name: 'Ann' } },
        {
          type: 'object',
          required: ['to', 'urgent', 'level', 'until', 'owner'],
          $defs: {
            person: {
              type: 'object',
              required: ['name'],
              properties: { name: { type: 'string' }, boss: { $ref: '#/$defs/person' } },
            },
          },
          properties: {
            to: { type: 'array', items: { type: 'string' } },
            urgent: { type: 'boolean' },
            level: { anyOf: [{ const: 1 }, { const: 2 }] },
            cc: { type: 'string' },
            until: { anyOf: [{ type: 'string' }, { type: 'null' }] },
            limit: { type: ['integer', 'null'] },
            owner: { $ref: '#/$defs/person' },
          },
        },
      );
      await stage.click(stage.control('Remove To 1'));
      await stage.click(stage.control('Add to To'));
      await sendKeys({ type: 'c' });
      await stage.click(stage.control('Urgent'));
      await stage.fill('Level', '1');
      await stage.fill('Cc', '');
      await stage.fill('Until', '');
      await stage.fill('Limit', '5');
      await stage.click(stage.control('Add to Boss'));
      await sendKeys({ type: 'Bo' });
      expect(await approved(stage)).to.eql({
        to: ['b', 'c'],
        urgent: true,
        level: 2,
        until: null,
        limit: 5,
        owner: { name: 'Ann', boss: { name: 'Bo' } },
      });
    });

    it('does not approve a form with a number missing', async () => {
      const stage = await editing(
        { amount: 1 },
        { type: 'object', required: ['amount'], properties: { amount: { type: 'number' } } },
      );
      await stage.fill('Amount', '');
      await stage.click('approve');
      expect(stage.commands).to.be.empty;
    });

    it('shows why the gateway refused an edit, and keeps the edit', async () => {
      const stage = await editing({ amount: 100 });
      await stage.fill('Amount', '-1');
      await stage.click('approve');
      await stage.set({ pending: [...stage.commands] });
      await stage.set({
        pending: [],
        problem: { code: 'x', message: 'amount must be positive', intent: stage.commands[0] },
      });
      expect(textOf(stage.part('error'))).to.equal('amount must be positive');
      expect(stage.control('Amount').value).to.equal('-1');
    });
  });

  describe('questions', () => {
    it('replies with a choice', async () => {
      const stage = await mount(stories.choice, alone);
      await stage.click('choice', 1);
      expect(stage.commands).to.eql([{ type: 'reply', request: 'q1', value: 'December' }]);
    });

    it('replies with text, which the page’s shortcuts do not see', async () => {
      const stage = await mount(stories.question, alone);
      const heard = [];
      stage.page.addEventListener('keydown', ({ key }) => heard.push(key));
      stage.part('field').focus();
      await sendKeys({ type: 'yes/no\n' });
      expect(stage.commands).to.eql([{ type: 'reply', request: 'q1', value: 'yes/no' }]);
      expect(heard).to.be.empty;
    });

    it('replies with a form once it is complete', async () => {
      const stage = await mount(stories.form, alone);
      await stage.click('reply');
      await stage.fill('Percent', '15');
      await stage.click('reply');
      expect(stage.commands).to.eql([
        { type: 'reply', request: 'q1', value: { percent: 15, channel: 'web' } },
      ]);
    });
  });
});
