import { spawnSync } from 'node:child_process';
import { chromium as playwright } from 'playwright-core';
import { fromRoot } from './paths.ts';
import { ensureProgram, findProgram, installIfRoot, type Program } from './programs.ts';

const chromium: Program = {
  commands: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    playwright.executablePath(),
  ],
  setting: 'CHROME_PATH',
  apt: 'chromium',
};

/** The same engine without the browser's windows and toolbars, which cost more CPU than most tests' pages. */
const headlessShell: Program = {
  commands: ['chromium-headless-shell', 'chrome-headless-shell'],
  setting: 'CHROME_PATH',
  apt: 'chromium-headless-shell',
};

/** The whole browser, as users have it. */
export const chromiumPath = (): string => ensureProgram(chromium);

export const lightestChromiumPath = (): string => findProgram(headlessShell) ?? chromiumPath();

/** Whether there is one that starts, after trying Debian's for root, and Playwright's download for anyone. */
export function getChromium(): boolean {
  if (!findProgram(chromium)) installIfRoot(chromium.apt);
  try {
    if (!findProgram(headlessShell)) installIfRoot(headlessShell.apt);
  } catch {
    // Not every distribution has it, and the whole browser will do.
  }
  const found = findProgram(chromium);
  if (found && found !== playwright.executablePath()) return true;
  const cli = fromRoot('node_modules/playwright-core/cli.js');
  spawnSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], { stdio: ['ignore', 2, 2] });
  // The download leaves out the system's libraries.
  return spawnSync(playwright.executablePath(), ['--version']).status === 0;
}
