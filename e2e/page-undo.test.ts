import { expect, it } from 'vitest';
import { signToken } from '../packages/gateway/src/index.ts';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { ask, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { mockModel } from './support/mock-model.ts';
import { part } from './support/stage.ts';

const newPage = useBrowser();
const secret = 'a-secret-that-only-tests-use';

it("runs the page's own undo once, also after the conversation has gone on", async () => {
  const model = await mockModel([{ add: { sku: 'mug' } }, 'Added.', 'You are welcome.']);
  const add = {
    description: 'Add a product.',
    input: { type: 'object' },
    undo: { kind: 'restore', tool: 'remove' },
  };
  const config = { secret, agents: { main: { model: model.as(), pageTools: { add } } } };
  const cwd = tempFolder({
    'agent-run.config.mjs': `export default ${JSON.stringify(config)};`,
    'public/index.html': `<!doctype html><script src="/agent-run.js"></script>
      <agent-run agent="main" token="${await signToken({ user: 'u1', secret })}"></agent-run>
      <script>
        const calls = [];
        const note = (name) => ({ sku }) => calls.push(name + ' ' + sku);
        document.querySelector('agent-run').tools = { add: note('add'), remove: note('remove') };
      </script>`,
  });
  const page = await newPage();
  await page.goto((await serveCli(['serve'], { cwd })).url);
  await ask(page, 'Add the mug');
  await part(page, 'approve').click();
  await part(page, 'answer').getByText('Added.').waitFor();
  await ask(page, 'Thanks');
  await part(page, 'answer').getByText('You are welcome.').waitFor();
  await part(page, 'undo').click();
  await page.locator('agent-tools').getByText('Undone', { exact: true }).first().waitFor();
  expect(await page.evaluate('calls')).toEqual(['add mug', 'remove mug']);
});
