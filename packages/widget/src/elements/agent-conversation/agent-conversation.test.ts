import { expect } from '@open-wc/testing';
import { html } from 'lit';
import { descendants, focused, mount, textOf } from '../../testing/mount.ts';
import { answered, planned, play, ran, running, said, started, stories } from '../../testing/stories.ts';

const boxed = html`<agent-conversation style="height: 300px"></agent-conversation>`;
const paragraphs = (count) => 'A paragraph of the answer.\n\n'.repeat(count);
const fromEnd = ({ scrollHeight, scrollTop, clientHeight }) => scrollHeight - scrollTop - clientHeight;

function append(stage, text) {
  return stage.emit(said(text, 'p1', stage.view.thread.runs.at(-1).parts.at(-1)?.text.length));
}

describe('<agent-conversation>', () => {
  it('shows a goal that is still on its way', async () => {
    const stage = await mount([], boxed, { pending: [{ type: 'send', text: '<b>Hi</b>' }] });
    expect(textOf(stage.part('goal'))).to.equal('<b>Hi</b>');
  });

  it('shows a message as queued until it is withdrawn or delivered', async () => {
    const stage = await mount(stories.working, boxed);
    await stage.click('withdraw');
    expect(stage.commands).to.eql([{ type: 'withdraw', message: 'm1' }]);
    await stage.emit(
      { type: 'message.resolved', message: 'm1', outcome: 'withdrawn' },
      { type: 'message.queued', message: 'm2', text: 'Use euros' },
      { type: 'message.resolved', message: 'm2', outcome: 'delivered' },
    );
    expect(stage.parts('message').map(textOf)).to.eql(['Use euros']);
    expect(stage.parts('withdraw')).to.be.empty;
  });

  it('keeps asides and answered questions apart from the answer', async () => {
    expect(textOf((await mount(stories.working, boxed)).part('aside'))).to.contain('I’ll compare');
    expect((await mount(stories.question, boxed)).text).to.contain('Which month do you mean? December');
  });

  it('shows a question above the steps that it led to, and below those that led to it', async () => {
    const asked = (request) => [
      { type: 'question.asked', request, prompt: request },
      { type: 'question.resolved', request, decision: 'answered', value: 'Yes' },
    ];
    const step = { type: 'step.started', step: 'Sales' };
    const stage = await mount([...started(), ...asked('First?'), step, ...asked('Second?')], boxed);
    expect(stage.text).to.match(/First\? Yes .*Sales.* Second\? Yes/);
  });

  it('offers commands in the latest run only', async () => {
    const stage = await mount(stories.partial, boxed);
    expect(stage.parts('retry')).to.have.length(1);
    await stage.emit(...started());
    expect(stage.parts('step-failed')).to.have.length(1);
    expect([...stage.parts('retry'), ...stage.parts('skip')]).to.be.empty;
  });

  it('offers no command when it is read-only', async () => {
    for (const events of Object.values(stories)) {
      const stage = await mount(events, undefined, { readOnly: true });
      const controls = stage.all('button:not([part~=download], [part~=copy]), input');
      for (const control of controls) control.click();
      expect(stage.commands).to.be.empty;
    }
  });

  it('follows the stream only while the reader is at the end', async () => {
    const stage = await mount([...started(), said(paragraphs(30))], boxed);
    const scroller = stage.part('conversation');
    await append(stage, paragraphs(5));
    expect(fromEnd(scroller)).to.be.below(1);

    scroller.scrollTop = 100;
    const selected = stage.all('.md p')[4];
    getSelection().selectAllChildren(selected);
    await append(stage, paragraphs(5));
    await append(stage, paragraphs(5));
    expect(scroller.scrollTop).to.equal(100);
    expect(getSelection().toString().trim()).to.equal('A paragraph of the answer.');

    scroller.scrollTop = scroller.scrollHeight;
    await stage.settled();
    await append(stage, paragraphs(5));
    expect(fromEnd(scroller)).to.be.below(1);
  });

  it('goes back to the end on request, and when the reader sends', async () => {
    const stage = await mount([...started(), said(paragraphs(30))], boxed);
    const scroller = stage.part('conversation');
    for (const back of [
      () => stage.click('latest'),
      () => stage.set({ pending: [{ type: 'send', text: 'More' }] }),
    ]) {
      scroller.scrollTop = 0;
      await stage.settled();
      await back();
      expect(fromEnd(scroller)).to.be.below(1);
    }
  });

  it('does not scroll away a card that the reader opens', async () => {
    const stage = await mount(stories.working, boxed);
    const top = () => stage.part('step-heading').getBoundingClientRect().top;
    const before = top();
    await stage.click('step-heading');
    expect(top()).to.equal(before);
  });

  it('keeps the reader’s place when earlier runs arrive', async () => {
    const thread = play([...stories.final, ...stories.final, ...stories.final]);
    const stage = await mount([], boxed, {
      thread: { ...thread, runs: thread.runs.slice(2) },
      earlier: true,
      loadEarlier: () => void stage.set({ thread, earlier: false }),
    });
    stage.part('conversation').scrollTop = 0;
    await stage.settled();
    const goal = stage.part('goal');
    const before = goal.getBoundingClientRect().top;
    await stage.click('earlier');
    expect(stage.parts('run')).to.have.length(3);
    expect(goal.getBoundingClientRect().top).to.be.closeTo(before, 1);
  });

  it('moves neither the page nor the focus, 3,000 px down', async () => {
    const stage = await mount(
      [],
      html`<input />
        <div style="height: 3000px"></div>
        ${boxed}<agent-approval></agent-approval>`,
    );
    const input = stage.page.querySelector('input');
    input.focus();
    const before = scrollY;
    for (const story of ['review', 'approval', 'form', 'final']) await stage.emit(...stories[story]);
    expect(scrollY).to.equal(before);
    expect(focused() === input).to.be.true;
  });

  it('renders only the latest answer for each piece of text', async () => {
    const stage = await mount([...stories.partial, ...stories.writing]);
    const rendered = [];
    for (const element of descendants(stage.page)) {
      if (/^agent-(plan|tools|trust|answer|approval)$/.test(element.localName)) {
        element.addController({ hostUpdate: () => rendered.push(element.localName) });
      }
    }
    await append(stage, ' more');
    expect(rendered).to.eql(['agent-answer']);
  });

  it('makes a handful of announcements for a 300-token answer', async () => {
    const stage = await mount(started());
    const heard = [];
    const listen = () => {
      const text = stage
        .all('[role=status], [role=alert], [role=log], [aria-live]')
        .map((region) => region.textContent.trim())
        .join('');
      if (text !== heard.at(-1)) heard.push(text);
    };
    listen();
    for (let token = 0; token < 300; token += 10) {
      await append(stage, 'word '.repeat(10));
      listen();
    }
    await stage.emit(...answered().slice(1));
    listen();
    expect(heard).to.have.length(2);
    expect(heard[1]).to.contain('The answer is ready.');
  });

  describe('of a help desk', () => {
    const counts = (stage) => ['plan', 'trust'].map((name) => stage.parts(name).length);
    const controls = { helpOnly: true };

    it('shows its steps only in a record, and its badge only as a warning', async () => {
      expect(counts(await mount(stories.final, boxed, { controls }))).to.eql([0, 0]);
      expect(counts(await mount(stories.untraced, boxed, { controls }))).to.eql([0, 1]);
      // The console's records have controls too, to fetch files with.
      expect(counts(await mount(stories.handedOver, boxed, { readOnly: true, controls: {} }))).to.eql([1, 1]);
    });

    it('makes no button of a citation along the way, whose step is not shown', async () => {
      const events = [...planned(2), ...ran(1), said('Sales fell [^1].'), running(2)];
      expect((await mount(events, boxed)).parts('citation')).to.have.length(1);
      const stage = await mount(events, boxed, { controls });
      expect(textOf(stage.part('aside'))).to.contain('Sales fell [ 1 ]');
      expect(stage.parts('citation')).to.be.empty;
    });

    it('shows a write that a thread holds, and its undo', async () => {
      const stage = await mount(stories.undoable, boxed, { controls });
      expect(stage.parts('changes')).to.have.length(1);
      expect(stage.parts('undo')).not.to.be.empty;
    });

    it('keeps the badge once the answer is signed off', async () => {
      const stage = await mount([...stories.verified, { type: 'run.accepted' }], boxed, { controls });
      expect(stage.parts('trust-final')).to.have.length(1);
    });

    it('says that a hand-over has expired unsent, and offers it again', async () => {
      const expired = { type: 'approval.resolved', approval: 'a1', decision: 'expired' };
      const stage = await mount([...stories.handover, expired, ...answered()], boxed, { controls });
      expect(textOf(stage.part('error'))).to.contain('Approval expired');
      await stage.click('retry');
      expect(stage.commands).to.eql([{ type: 'retry', run: 'r1', step: 's1' }]);
    });
  });

  describe('with its last message being edited', () => {
    const files = [{ id: 'f1', name: 'note.pdf', type: 'application/pdf', size: 1000 }];
    const finished = (fields) => [...started(fields), ...answered()];
    async function editing() {
      const stage = await mount(finished({ goal: 'Hi', files }), boxed);
      await stage.click('message-edit');
      return stage;
    }

    it('shows its files, and sends no blank', async () => {
      const stage = await editing();
      expect(stage.parts('file')).to.have.length(1);
      await stage.fill('Edit message', ' ');
      await stage.click('message-send');
      expect([stage.part('message-send').ariaDisabled, stage.commands]).to.eql(['true', []]);
    });

    it('sends once, not by the second half of a double click, and keeps the focus nearby', async () => {
      const stage = await editing();
      const send = stage.part('message-send');
      send.dispatchEvent(new MouseEvent('click', { detail: 2 }));
      expect(stage.commands).to.be.empty;
      send.click();
      await stage.click(send);
      expect(stage.commands).to.eql([{ type: 'send', edit: true, run: 'r1', text: 'Hi' }]);
      expect(focused() === stage.part('conversation')).to.be.true;
    });

    it('keeps the text when another tab edits the same message', async () => {
      const stage = await editing();
      await stage.fill('Edit message', 'Hello');
      await stage.emit(...finished({ goal: 'Hey', replaces: true }));
      expect(stage.part('message-input').value).to.equal('Hello');
      await stage.click('message-cancel');
      expect(stage.parts('goal').map(textOf)).to.eql(['Hey']);
    });
  });

  it('shows the files of a goal and of a queued message', async () => {
    const stage = await mount(stories.attachments);
    expect(stage.parts('file').map(textOf)).to.eql(['delivery-note.pdf 184 kB', 'shelf.jpg 2.4 MB']);
  });
});
