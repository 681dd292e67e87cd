// What goes to the agent beside the typed text: the page's context, and files.
import { expect, it } from 'vitest';
import { violationsOf } from './support/axe.ts';
import { ask, useBrowser } from './support/browser.ts';
import { openHostPage, script } from './support/host-page.ts';

const newPage = useBrowser();
const open = async (more = '', markup = '', options = {}) =>
  openHostPage(
    await newPage(),
    `${script}${markup}<agent-run agent="staff" token-url="/token" ${more}></agent-run>`,
    options,
  );

const text = (name, content = 'Some notes') => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(content),
});

/** Fires a paste or a drop whose files are made in the page. */
async function give(target, type, make) {
  const data = await target.page().evaluateHandle(() => new DataTransfer());
  await data.evaluate(make);
  return target.evaluate(
    (element, [name, clipboardData]) => {
      const init = {
        bubbles: true,
        cancelable: true,
        composed: true,
        clipboardData,
        dataTransfer: clipboardData,
      };
      return !element.dispatchEvent(
        name === 'paste' ? new ClipboardEvent(name, init) : new DragEvent(name, init),
      );
    },
    [type, data],
  );
}

it('gives the model the context and the page’s visible text, but no form value and none of its own', async () => {
  const { page, part, widget, model } = await open(
    'page-context="main"',
    '<p>Blue <b>kettle</b></p><p hidden>Unseen</p><textarea aria-label="Card">4242</textarea>',
  );
  await part('input').waitFor();
  await widget.evaluate((element) => (element.context = async () => ({ basket: ['mug'] })));
  await ask(page, 'Hi');
  await part('answer').waitFor();
  const heard = model.heard().join('\n');
  expect(heard).toMatch(/basket.*mug/s);
  expect(heard).toContain('Blue kettle');
  expect(heard).not.toMatch(/Unseen|4242|Staff desk|This is an AI/);
});

it('sends files that were picked, pasted and dropped', async () => {
  const { page, part, model } = await open();
  const chooser = page.waitForEvent('filechooser');
  await part('attach').click();
  await (await chooser).setFiles([text('picked.txt', 'From the picker'), text('unwanted.txt', 'Taken off')]);
  await give(part('input'), 'paste', (data) => data.items.add(new File(['From the clipboard'], 'pasted.md')));
  await give(part('header'), 'drop', (data) => data.items.add(new File(['From a drop'], '보고서 #1.csv')));
  await page.getByRole('button', { name: 'Remove “unwanted.txt”' }).click();
  expect(await violationsOf(page)).toEqual([]);
  await ask(page, 'Read these');
  await part('answer').waitFor();
  expect(model.heard().join()).toMatch(/From the picker.*From the clipboard.*보고서 #1\.csv.*From a drop/s);
  expect(model.heard().join()).not.toContain('Taken off');
  expect(await part('attachment').count()).toBe(0);
});

it('leaves text that was copied from a spreadsheet to the field', async () => {
  const { part } = await open();
  await part('attach').waitFor();
  const taken = await give(part('input'), 'paste', (data) => {
    data.setData('text/plain', '1\t2');
    data.setData('text/html', '<table></table>');
    data.items.add(new File(['picture'], 'image.png', { type: 'image/png' }));
  });
  expect(taken).toBe(false);
});

it('shrinks a photo that is over the limit', async () => {
  const { page, part, model } = await open('', '', { config: { limits: { fileBytes: 2_500_000 } } });
  await part('attach').waitFor();
  await give(part('input'), 'drop', async (data) => {
    const canvas = new OffscreenCanvas(4096, 1024);
    const noise = new ImageData(4096, 1024);
    noise.data.forEach((_, at) => (noise.data[at] = at % 4 === 3 ? 255 : Math.random() * 255));
    canvas.getContext('2d').putImageData(noise, 0, 0);
    data.items.add(new File([await canvas.convertToBlob()], 'photo.png', { type: 'image/png' }));
  });
  await part('attachment').waitFor();
  const upload = page.waitForResponse('**/v1/files?*');
  await ask(page, 'What is this?');
  expect(await (await upload).json()).toMatchObject({ name: 'photo.jpg', type: 'image/jpeg' });
  await part('answer').waitFor();
  expect(JSON.stringify(model.requests[0].prompt)).toContain('image/jpeg');
});

it.each([
  [
    [text('notes.exe')].map((file) => ({ ...file, mimeType: 'application/x-msdownload' })),
    /“notes\.exe” is not a kind.*PNG, JPEG/,
    0,
  ],
  [[text('big.txt', 'x'.repeat(3000))], /“big\.txt” is 3 kB\. The limit is 2 kB\./, 0],
  [[text('empty.txt', '')], /“empty\.txt” is empty/, 0],
  [[text('a.txt'), text('b.txt'), text('c.txt')], /“c\.txt” was not attached.*up to 2 files/, 2],
  [[{ ...text('fake.pdf'), mimeType: 'application/pdf' }], /fake\.pdf.*cannot be attached/, 0],
])('says why a file is refused: %#', async (files, words, kept) => {
  const { page, part } = await open('', '', { config: { limits: { fileBytes: 2000, filesPerMessage: 2 } } });
  await page.locator('[type=file]').setInputFiles(files);
  expect(await part('error').innerText()).toMatch(words);
  expect(await part('attachment').count()).toBe(kept);
});

it('offers a visitor no files, and does not let a drop leave the page', async () => {
  const page = await newPage();
  const { part } = await openHostPage(page, `${script}<agent-run agent="support"></agent-run>`);
  await page.getByRole('heading', { name: 'Support' }).waitFor();
  expect(await give(part('input'), 'drop', (data) => data.items.add(new File(['a'], 'a.txt')))).toBe(true);
  expect(await part('error').innerText()).toContain('Files cannot be attached here.');
  expect(await part('attach').count()).toBe(0);
});
