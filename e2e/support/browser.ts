import { type Browser, type BrowserContextOptions, chromium as playwright, type Page } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { lightestChromiumPath } from '../../scripts/lib/chromium.ts';
import { chromiumFlags } from '../../scripts/lib/network/index.ts';

export function launchBrowser(): Promise<Browser> {
  return playwright.launch({ executablePath: lightestChromiumPath(), args: chromiumFlags() });
}

/**
 * Call it at the top of a test file. The function that it gives opens a page with storage of its own,
 * which closes with the test. The file's tests share one browser.
 */
export function useBrowser(): (options?: BrowserContextOptions) => Promise<Page> {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());
  return async (options) => {
    const context = await (await (browser ??= launchBrowser())).newContext(options);
    onTestFinished(() => context.close());
    context.setDefaultTimeout(60_000);
    return context.newPage();
  };
}

/** A list that fills with the page's uncaught errors and console errors, CSP violations among them. */
export function collectErrors(page: Page): string[] {
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return errors;
}

/** Types into the widget's composer and sends. */
export async function ask(page: Page, text: string): Promise<void> {
  await page.locator('agent-run [part~=input]').fill(text);
  await page.locator('agent-run [part~=send]').click();
}
