// The widget beside deep-chat and Persona, and beside plain text appended to a node.
// Takes any of: bytes, stream, long, growth, features, start. Also --rounds N, --gap MS between deltas, and --join, which
// has the peers' adapter join deltas every 50 ms as the gateway does.
import { loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium as playwright } from 'playwright-core';
import { chromiumPath } from '../scripts/lib/chromium.ts';
import { startModel } from './gateway/model.ts';
import { Contest } from './widget/contest.ts';
import { features } from './widget/features.ts';
import { growth } from './widget/growth.ts';
import { bytes, start } from './widget/loading.ts';
import { startSite } from './widget/site.ts';
import { long, stream } from './widget/streaming.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    gap: { type: 'string', default: '10' },
    join: { type: 'boolean', default: false },
  },
});
const [rounds, gapMs] = [Number(values.rounds), Number(values.gap)];

const parts: Record<string, (contest: Contest, gapMs: number) => Promise<void>> = {
  bytes,
  stream,
  long,
  growth,
  features,
  start,
};
const unknown = positionals.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}.`);

const browser = await playwright.launch({
  executablePath: chromiumPath(),
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
const model = await startModel();
const site = await startSite(model.url, values.join);
const stage = { browser, model, url: site.url };
const contest = new Contest(stage, rounds);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
    await parts[name]?.(contest, gapMs);
    console.log(`Chromium ${browser.version()}, load average ${loadavg()[0]?.toFixed(1)}\n`);
  }
} finally {
  await browser.close();
  await site.close();
  model.close();
}
