// Firefox and WebKit as Debian ships them. Playwright drives only its own builds of these.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { pipeline } from 'node:stream';
import { launch } from 'puppeteer-core';
import { onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../../packages/gateway/src/testing/folder.ts';
import { listen } from '../../../packages/gateway/src/testing/listen.ts';
import { freePort } from '../../../scripts/lib/loopback.ts';
import { proxyPort } from '../../../scripts/lib/network/index.ts';
import { ensureProgram } from '../../../scripts/lib/programs.ts';

/** A browser's one tab, until the test ends. Clicks and keys are the browser's own, not events made by a script. */
export interface Tab {
  goto(url: string): Promise<unknown>;
  /** Until the next `goto`, `evaluate` runs in the page's first frame, which must lie at its top left corner. */
  enterFrame(): Promise<unknown>;
  /** Gives the value of an expression, awaited. */
  evaluate(expression: string): Promise<unknown>;
  click(x: number, y: number): Promise<unknown>;
  /** `\n` is Enter. */
  type(text: string): Promise<unknown>;
  /** A PNG in base64. */
  screenshot(): Promise<string>;
}

const programs = {
  firefox: {
    commands: ['firefox-esr', 'firefox'],
    setting: 'FIREFOX_PATH',
    apt: 'firefox-esr',
    conda: ['firefox'],
  },
  webkit: { commands: ['WebKitWebDriver'], setting: 'WEBKIT_DRIVER_PATH', apt: 'webkit2gtk-driver' },
  xvfb: { commands: ['Xvfb'], setting: 'XVFB_PATH', apt: 'xvfb' },
};

export const installEngines = (): void => Object.values(programs).forEach((each) => ensureProgram(each));

const size = { width: 1440, height: 900 };

/** With a home of its own, so that it neither reads nor leaves anything in the user's. */
const isolated = () => ({ PATH: process.env.PATH, HOME: tempFolder(), LANG: 'C.UTF-8' });

export async function Firefox(): Promise<Tab> {
  const browser = await launch({
    browser: 'firefox',
    executablePath: ensureProgram(programs.firefox),
    env: isolated(),
    debuggingPort: await freePort(),
    defaultViewport: size,
    timeout: 180_000,
    // Beside Puppeteer's own, which turn off updates, telemetry and remote settings.
    extraPrefsFirefox: {
      'network.proxy.type': 1,
      'network.proxy.socks': '127.0.0.1',
      'network.proxy.socks_port': proxyPort(),
      'network.proxy.socks5_remote_dns': true,
      'network.proxy.allow_hijacking_localhost': true,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'dom.push.connection.enabled': false,
    },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  let inFrame = false;
  return {
    goto(url) {
      inFrame = false;
      return page.goto(url, { timeout: 120_000 });
    },
    enterFrame: async () => (inFrame = true),
    evaluate: (expression) => (inFrame ? page.mainFrame().childFrames()[0]! : page).evaluate(expression),
    click: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    screenshot: () => page.screenshot({ encoding: 'base64' }),
  };
}

function endWithTest(child: ChildProcess): ChildProcess {
  const exit = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await exit;
  });
  return child;
}

/** WebKitGTK has no headless mode. */
async function virtualDisplay(): Promise<string> {
  const args = ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', `${size.width}x${size.height}x24`];
  const xvfb = endWithTest(
    spawn(ensureProgram(programs.xvfb), args, { stdio: ['ignore', 'pipe', 'ignore'] }),
  );
  const [number] = await once(xvfb.stdout!, 'data');
  return `:${String(number).trim()}`;
}

/** WebKit sends no page's request to a SOCKS proxy. This one forwards from the test's process, which is guarded. */
async function httpProxy(): Promise<string> {
  const origin = await listen((asked, response) => {
    const onward = request(asked.url!, { method: asked.method, headers: asked.headers }, (reply) => {
      response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      pipeline(reply, response, () => {});
    });
    asked.pipe(onward).on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
  });
  return new URL(origin).host;
}

export async function WebKit(): Promise<Tab> {
  const proxy = await httpProxy();
  // `no_proxy` lets the driver reach its own browser. Pages get the session's proxy.
  const env = { ...isolated(), DISPLAY: await virtualDisplay(), NO_AT_BRIDGE: '1', no_proxy: '127.0.0.1' };
  const port = await freePort();
  endWithTest(spawn(ensureProgram(programs.webkit), [`--port=${port}`], { env, stdio: 'ignore' }));

  async function call(method: string, path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit refused ${method} ${path}: ${value.error}. ${value.message}`);
    return value;
  }
  await vi.waitFor(() => call('GET', '/status'), { timeout: 60_000 });
  const { sessionId } = await call('POST', '/session', {
    capabilities: {
      alwaysMatch: {
        proxy: { proxyType: 'manual', httpProxy: proxy, sslProxy: proxy },
      },
    },
  });
  const session = `/session/${sessionId}`;
  onTestFinished(() => call('DELETE', session));
  await call('POST', `${session}/window/rect`, size);

  const act = (type: string, actions: object[]) =>
    call('POST', `${session}/actions`, { actions: [{ id: type, type, actions }] });
  return {
    goto: (url) => call('POST', `${session}/url`, { url }),
    enterFrame: () => call('POST', `${session}/frame`, { id: 0 }),
    evaluate: (expression) =>
      call('POST', `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
    click: (x, y) =>
      act('pointer', [
        { type: 'pointerMove', x, y },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ]),
    type: (text) =>
      act(
        'key',
        Array.from(text.replaceAll('\n', '\uE007')).flatMap((value) => [
          { type: 'keyDown', value },
          { type: 'keyUp', value },
        ]),
      ),
    screenshot: () => call('GET', `${session}/screenshot`),
  };
}
