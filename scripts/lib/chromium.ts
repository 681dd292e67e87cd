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

export const chromiumPath = (): string => ensureProgram(chromium);

/** Whether there is one that starts, after trying Debian's for root, and Playwright's download for anyone. */
export function getChromium(): boolean {
  if (!findProgram(chromium)) installIfRoot(chromium.apt);
  const found = findProgram(chromium);
  if (found && found !== playwright.executablePath()) return true;
  const cli = fromRoot('node_modules/playwright-core/cli.js');
  spawnSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], { stdio: ['ignore', 2, 2] });
  // The download leaves out the system's libraries.
  return spawnSync(playwright.executablePath(), ['--version']).status === 0;
}
