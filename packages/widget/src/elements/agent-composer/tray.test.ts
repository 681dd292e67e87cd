import { expect } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { refusal, tokenFor, until } from '../../testing/fake-gateway.ts';
import { textOf } from '../../testing/mount.ts';
import { click, mountWidget, part, parts, withGateway } from '../../testing/widgets.ts';

let gateway;
withGateway((fake) => {
  gateway = fake;
  gateway.attachments = { maxFiles: 2, maxBytes: 1000, types: ['.txt', 'image/*'] };
});

async function withFile() {
  const { widget } = mountWidget();
  await part(widget, 'attach');
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File(['Notes'], 'Notes.TXT'));
  const input = await part(widget, 'input');
  input.focus();
  input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, composed: true }));
  await part(widget, 'attachment');
  return { widget, input, chips: () => parts(widget, 'attachment').length };
}

const sent = () => gateway.requests('/commands').map(({ body }) => [body.text, body.files]);

function holdUploads() {
  const { promise, resolve } = Promise.withResolvers();
  gateway.intercept = ({ file }, serve) => file && promise.then((answer) => answer ?? serve());
  return resolve;
}

it('leaves the person’s draft and its file alone when the page sends a message of its own', async () => {
  const { widget, input, chips } = await withFile();
  await sendKeys({ type: 'Read it' });
  await widget.send('Where is my order?');
  // Or the upload would reach the next test's gateway.
  await until(() => gateway.files.size);
  expect([sent(), input.value, chips()]).to.eql([[['Where is my order?', undefined]], 'Read it', 1]);
});

it('says how a file is too large, also where the two sizes would read the same', async () => {
  const { widget, input } = await withFile();
  const clipboardData = new DataTransfer();
  for (const size of [1001, 2500]) {
    clipboardData.items.clear();
    clipboardData.items.add(new File(['a'.repeat(size)], 'Big.txt'));
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, composed: true }));
    const sentence = size === 1001 ? 'is just over the limit of 1 kB.' : 'is 2.5 kB. The limit is 1 kB.';
    await until(() => textOf(widget).includes(sentence));
  }
  await until(() => gateway.files.size);
  expect(gateway.files.size).to.equal(1);
});

it('sends a message when its file has arrived', async () => {
  const release = holdUploads();
  const { chips } = await withFile();
  await sendKeys({ type: 'Read it\n' });
  expect(sent()).to.eql([]);
  release();
  await until(() => gateway.threads.size && chips() === 0);
  expect(sent()).to.eql([['Read it', ['file-1']]]);
});

async function sendAtOnceWith(name) {
  const { widget } = mountWidget();
  await part(widget, 'attach');
  const input = await part(widget, 'input');
  const send = await part(widget, 'send');
  input.focus();
  await sendKeys({ type: 'Read it' });
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File(['Notes'], name));
  input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, composed: true }));
  send.click();
  return { widget, input };
}

it('sends a message that was sent before its file showed', async () => {
  await sendAtOnceWith('Notes.txt');
  await until(() => gateway.threads.size);
  expect(sent()).to.eql([['Read it', ['file-1']]]);
});

it('keeps such a message if its file is refused', async () => {
  const { widget, input } = await sendAtOnceWith('Notes.exe');
  await part(widget, 'error');
  expect([sent(), input.value]).to.eql([[], 'Read it']);
});

it('does not send a message without the file that failed', async () => {
  const release = holdUploads();
  const { widget, input } = await withFile();
  await sendKeys({ type: 'Read it\n' });
  release(refusal(429, 'rate_limited', { 'retry-after': '42' }));
  expect(textOf(await part(widget, 'error'))).to.match(/“Notes\.TXT” was not attached.*42s/);
  expect([sent(), input.value]).to.eql([[], 'Read it']);
});

it('sends a file alone under its name', async () => {
  const { widget } = await withFile();
  await click(widget, 'send');
  await until(() => gateway.threads.size);
  expect(sent()).to.eql([['Notes.TXT', ['file-1']]]);
});

it('has the file back with a message that was refused', async () => {
  gateway.intercept = ({ body }) => body && refusal(429, 'rate_limited');
  const { widget, chips } = await withFile();
  await sendKeys({ type: 'Read it\n' });
  await part(widget, 'error');
  await until(() => chips() === 1);
  gateway.intercept = undefined;
  await sendKeys({ press: 'Enter' });
  await until(() => gateway.threads.size && chips() === 0);
  expect([sent().at(-1), gateway.files.size]).to.eql([['Read it', ['file-1']], 1]);
});

it('has the file back with a queued message that Stop returns', async () => {
  const { widget, input, chips } = await withFile();
  await widget.send('Start');
  await sendKeys({ type: 'Read it\n' });
  await part(widget, 'withdraw');
  expect(chips()).to.equal(0);
  await widget.stop();
  await until(() => chips() === 1 && input.value === 'Read it');
});

it('shows the next user none of the last one’s files', async () => {
  const { widget, chips } = await withFile();
  widget.token = tokenFor('bob');
  await until(() => chips() === 0);
  await sendKeys({ type: 'Bob here\n' });
  await until(() => gateway.threads.size);
  expect(sent()).to.eql([['Bob here', undefined]]);
});
