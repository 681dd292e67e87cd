import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { useBrowser } from './support/browser.ts';
import { expectWidgetAndPages, hostNames, startHost } from './support/mounted.ts';

const newPage = useBrowser();

it.each(hostNames)('under a path in %s, it serves the widget, a run and its own pages', async (name) => {
  await expectWidgetAndPages(await newPage(), await startHost(name));
});

describe.each(hostNames)('in %s', (name) => {
  it('takes a body of unknown length, keeps its limits, and erases a thread', async () => {
    const { url, token } = await startHost(name, { bodyBytes: 50_000 });
    const thread = `${url}/assistant/v1/threads/${randomUUID()}`;
    const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
    const post = async (text) => {
      const body = new Blob([text]).stream();
      const response = await fetch(`${thread}/commands`, { method: 'POST', headers, body, duplex: 'half' });
      return (await response.json()).error?.code ?? response.status;
    };
    const send = (text) => JSON.stringify({ id: randomUUID(), type: 'send', agent: 'main', text });

    expect(await post(send('Hello'))).toBe(202);
    expect(await post('['.repeat(20_000) + ']'.repeat(20_000))).toBe('too_deep');
    expect((await fetch(thread, { method: 'DELETE', headers })).ok).toBe(true);
    expect(await post(send('x'.repeat(50_000)))).toBe('too_large');
  });
});

it.each([
  ['files?name=bill.json', 'application/json'],
  [`threads/${'t'.repeat(16)}/commands`, 'application/x-www-form-urlencoded'],
])('says what to do when a parser has used up a body that cannot be restored: %s', async (path, type) => {
  const { url, token } = await startHost('Express behind parsers and compression');
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': type };
  const response = await fetch(`${url}/assistant/v1/${path}`, { method: 'POST', headers, body: '{"a": 1}' });
  expect(await response.json()).toEqual({
    error: { code: 'body_already_read', message: expect.stringContaining('before the parser') },
  });
});
