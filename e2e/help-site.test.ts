// The demo's help site, with no key: the real reader, the real search and the stand-in model.
import { expect, it } from 'vitest';
import { violationsOf } from './support/axe.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();

it('answers with a link to the section, and hands over what the pages do not cover', async () => {
  const { url } = await serveCli(['demo']);
  const page = await newPage();
  const errors = collectErrors(page);
  await page.goto(url);
  await page.getByRole('link', { name: 'Help site' }).click();
  await page.getByRole('button', { name: 'How do I descale the espresso machine?' }).click();
  const link = page.getByRole('link', { name: 'Cleaning and care › Descaling' }).first();
  expect(await link.getAttribute('href')).toBe(`${url}/help/care#descaling-the-espresso-machine`);
  await page.locator('agent-run[status=done] [part~=answer]', { hasText: 'citric acid' }).waitFor();
  await expectUsable(page);
  const machinery = page.locator(
    ['plan', 'trust', 'status-facts', 'pause', 'changes', 'trail', 'download', 'hint']
      .map((name) => `agent-run [part~=${name}]:visible`)
      .join(),
  );
  expect(await machinery.count()).toBe(0);

  await ask(page, 'Do you run barista courses?');
  await page.locator('agent-run[status=done] [part~=answer]', { hasText: 'do not seem to cover' }).waitFor();
  await ask(page, 'Yes, please');
  await page.getByLabel('Email or phone').fill('ada@example.com');
  expect(await machinery.or(page.locator('[part~=status]')).count()).toBe(0);
  await page.getByRole('button', { name: 'Send message' }).click();
  await page
    .locator('agent-run[status=done] [part~=answer]', { hasText: 'Your question is with our team' })
    .waitFor();
  expect(await page.locator('[part~=handover-receipt]').innerText()).toMatch(
    /^Sent to the team\s+Do you run barista courses\?\s+The reply will go to ada@example.com$/,
  );
  expect(await machinery.count()).toBe(0);
  await expectUsable(page);

  await page.getByRole('link', { name: 'Returns and refunds' }).first().click();
  await page.getByRole('heading', { name: 'When your refund arrives' }).waitFor();
  expect(await violationsOf(page)).toEqual([]);
  await page.goto(url + (await page.getByRole('link', { name: 'Edit this assistant' }).getAttribute('href')));
  await page.getByLabel('Greeting').waitFor();
  await page.getByRole('link', { name: 'Runs' }).waitFor();
  await page.getByRole('link', { name: 'Inbox' }).click();
  await page.getByText('Do you run barista courses?').waitFor();
  expect(errors).toEqual([]);
});
