import { expect, it } from 'vitest';
import { readTool, setUp } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

it.each(['application/x-ndjson', 'text/event-stream'])(
  'escapes every line separator in %s',
  async (Accept) => {
    const text = 'a\u2028b\u2029c\u0085d';
    const { user } = await setUp({
      model: scriptedModel(call('read'), text),
      tools: { read: readTool({ run: () => ({ text }) }) },
    });
    expect((await user.send()).parts.at(-1).text).toBe(text);
    const wire = await (
      await user.fetch('GET', `/v1/threads/${user.thread}/events`, undefined, { Accept })
    ).text();
    expect(wire).not.toMatch(/[\u0085\u2028\u2029]/);
    expect(wire).toContain('"a\\u2028b\\u2029c\\u0085d"');
  },
);
