import { expect } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { refusal, tokenFor, until } from '../../testing/fake-gateway.ts';
import { focused, textOf } from '../../testing/mount.ts';
import { click, mountWidget, part, parts, withGateway } from '../../testing/widgets.ts';

let gateway;
withGateway((fake) => {
  gateway = fake;
});

const titles = (root) => parts(root, 'thread-open').map((button) => button.firstElementChild.textContent);
const lists = (root, expected) => until(() => titles(root).join() === expected.join());

function seed(...goals) {
  for (const goal of goals) gateway.add('ann').emit({ type: 'run.started', goal }).answer(`About ${goal}`);
}

async function history(...goals) {
  seed(...goals);
  const { widget } = mountWidget();
  await click(widget, 'history');
  await part(widget, 'threads');
  return widget;
}

it('switches to a thread, and hands the focus to the composer', async () => {
  const widget = await history('Prices', '<b>Stock</b>');
  await lists(widget, ['<b>Stock</b>', 'Prices']);
  await expect(widget).to.be.accessible();
  parts(widget, 'thread-open')[1].click();
  await until(() => textOf(widget).includes('About Prices'));
  expect(focused().localName).to.equal('textarea');
  await click(widget, 'history');
  expect(textOf(await part(widget, 'thread-current'))).to.include('Prices');
});

it('says that there are none, and closes on Escape', async () => {
  const widget = await history();
  await until(() => textOf(widget).includes('No conversations yet'));
  await sendKeys({ press: 'Escape' });
  expect(parts(widget, 'threads')).to.be.empty;
  expect(focused()).to.equal(parts(widget, 'history')[0]);
});

it('renames by keyboard, and Escape leaves the title as it was', async () => {
  const widget = await history('Prices');
  for (const [key, title] of [
    ['Escape', 'Prices'],
    ['Enter', 'Costs'],
  ]) {
    await click(widget, 'thread-rename');
    await until(() => focused().part.contains('thread-title'));
    await sendKeys({ type: 'Costs' });
    await sendKeys({ press: key });
    await lists(widget, [title]);
    expect(gateway.thread.title).to.equal(title);
    await until(() => focused().part.contains('thread-rename'));
  }
});

it('keeps the new title and says why when renaming fails', async () => {
  const widget = await history('Prices');
  await click(widget, 'thread-rename');
  (await part(widget, 'thread-title')).value = 'Costs';
  gateway.intercept = () => refusal(429, 'rate_limited');
  await click(widget, 'thread-save');
  expect(textOf(await part(widget, 'error'))).to.include('Too many requests');
  expect(parts(widget, 'thread-title')[0].value).to.equal('Costs');
});

it('deletes only after asking, and leaves the open thread without complaint', async () => {
  const widget = await history('Prices');
  await widget.send('Stock');
  await lists(widget, ['Stock', 'Prices']);
  await click(widget, 'thread-delete');
  await click(widget, 'thread-cancel');
  expect(gateway.threads.size).to.equal(2);
  await click(widget, 'thread-delete');
  await click(widget, 'thread-confirm');
  await lists(widget, ['Prices']);
  await click(widget, 'history');
  await part(widget, 'empty');
  expect([gateway.threads.size, parts(widget, 'error').length]).to.deep.equal([1, 0]);
});

it('pages and searches', async () => {
  const widget = await history(...Array.from({ length: 25 }, (_, index) => `Order ${index} & co`));
  await click(widget, 'threads-more');
  await until(() => titles(widget).length === 25);
  expect(parts(widget, 'threads-more')).to.be.empty;
  (await part(widget, 'thread-search')).focus();
  await sendKeys({ type: '3 & co' });
  await lists(widget, ['Order 23 & co', 'Order 13 & co', 'Order 3 & co']);
  await sendKeys({ type: '?' });
  await until(() => textOf(widget).includes('No conversation matches'));
});

it('follows the run and the user when it stands elsewhere on the page', async () => {
  seed('Prices');
  const { page, widget } = mountWidget(
    '<agent-threads for="r"></agent-threads><agent-run id="r"></agent-run>',
  );
  await widget.send('Refund');
  gateway.thread.ask();
  await until(() => textOf(page.firstChild).includes('Waiting for you'));
  await lists(page, ['Refund', 'Prices']);
  widget.token = tokenFor('bob');
  await until(() => textOf(page.firstChild).includes('No conversations yet'));
});
