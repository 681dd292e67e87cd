import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ask, useBrowser } from '../support/browser.ts';
import { part, reaches, setStage } from '../support/stage.ts';
import { over } from '../support/transport.ts';
import { startNginx } from './support/nginx.ts';

const newPage = useBrowser();

describe.each(['ndjson', 'sse'])('over %s', (transport) => {
  const { show, showsEachWordAsItIsSent } = over(transport, newPage);

  it.each([
    ['a stock nginx', ''],
    ['an nginx that compresses every type', 'gzip_types *; gzip_proxied any; gzip_min_length 0;'],
  ])('shows each event as it is sent behind %s', async (_, directives) => {
    const stage = await setStage();
    await showsEachWordAsItIsSent(stage, (await startNginx(stage.url, directives)).url);
  });

  it('resumes unseen when nginx cuts a silent line during a tool, and takes an approval after a longer wait', async () => {
    const stage = await setStage({ limits: { pingMs: 600_000 } });
    const nginx = await startNginx(stage.url, 'proxy_read_timeout 1500ms;');
    const page = await show(stage, nginx.url);
    await ask(page, 'Go');
    (await stage.turns.next()).call('pay').end();
    await part(page, 'approve').waitFor();
    await sleep(1600);
    await part(page, 'approve').click();

    const tool = await stage.tools.next();
    for (const before = nginx.timeouts(); nginx.timeouts() < before + 2; await sleep(50))
      expect(await page.getByText(/Reconnecting|Offline/).count()).toBe(0);
    tool.finish();
    (await stage.turns.next()).say('Paid.').end();
    await reaches(page, 'done');
    expect(stage.tools.all).toHaveLength(1);
  });

  it('keeps the line through nginx open with pings while a tool outlasts the idle limit', async () => {
    const stage = await setStage({ limits: { pingMs: 100 } });
    const nginx = await startNginx(stage.url, 'proxy_read_timeout 3s;');
    await stage.tell({ type: 'send', text: 'Go' });
    (await stage.turns.next()).call('look').end();
    const tool = await stage.tools.next();
    const stream = await fetch(`${nginx.url}/v1/threads/${stage.thread}/events`, {
      headers: {
        Authorization: `Bearer ${stage.token}`,
        Accept: transport === 'sse' ? 'text/event-stream' : '*/*',
      },
    });
    await sleep(3500);
    tool.finish();
    (await stage.turns.next()).say('Seen.').end();
    expect(await stream.text()).toMatch(/Seen\.[^]*\{"type":"idle"\}\s+$/);
  });
});
