import { expect } from '@open-wc/testing';
import { FakeGateway, networkError, until } from '../testing/fake-gateway.ts';
import { quick } from '../testing/sessions.ts';
import { Replay } from './replay.ts';

const lines = [
  '{"seq":1,"at":1,"run":"r1","type":"run.started","goal":"Hi"}',
  '{"seq":2,"at":2,"run":"r1","type":"text.delta","part":"p1","offset":0,"text":"Hello"}',
  '{"seq":30,"at":3,"run":"r1","type":"answer.checked","part":"p1","checks":[],"new":1}',
  '{"seq":40,"at":4,"run":"r1","type":"run.finished","reason":"completed"}',
];

let server;
beforeEach(() => {
  server = new FakeGateway();
});
afterEach(() => server.restore());

const settled = (replay) => until(() => ['idle', 'offline'].includes(replay.state().connection));

async function play(answer) {
  server.intercept = typeof answer === 'string' ? () => new Response(answer) : answer;
  const replay = new Replay('/run.ndjson', { onChange() {}, onError() {} }, quick);
  replay.connect();
  await settled(replay);
  return replay;
}

it('passes over whatever it cannot use, and needs neither `idle` nor a last line break', async () => {
  const noise = [
    '',
    'not json',
    'null',
    '[1]',
    '{"seq":"x","type":"run.started"}',
    '{"seq":3,"at":2,"run":"r1","type":"weather.changed"}',
    '{"seq":4,"at":2,"run":"r1","type":"plan.updated"}',
    '{"seq":5,"at":2,"run":"r1","type":"plan.updated","steps":[null]}',
    '{"seq":6,"at":2,"run":"r1","type":"text.delta","part":"p1"}',
    '{"seq":7,"at":2,"run":"r1","type":"step.started"}',
    '{"seq":2,"at":2,"run":"r1","type":"text.delta","part":"p1","offset":0,"text":"Stale"}',
  ];
  const clean = await play([...lines, '{"type":"idle"}\n'].join('\n'));
  const noisy = await play(`\ufeff${[...lines.slice(0, 2), ...noise, ...lines.slice(2)].join('\r\n')}`);
  expect(clean.state().thread.runs[0].parts[0].text).to.equal('Hello');
  expect(noisy.state()).to.deep.equal(clean.state());
});

it('says that a stream was cut, and goes on when asked', async () => {
  const replay = await play(lines.join('\n').slice(0, -20));
  expect(replay.state().error.failure.code).to.equal('src_cut');
  expect(replay.state().thread.seq).to.equal(30);
  server.intercept = () => new Response(lines.join('\n'));
  replay.reconnect();
  await settled(replay);
  expect(replay.state()).to.include({ connection: 'idle', error: undefined });
  expect(replay.state().thread.seq).to.equal(40);
});

it('says that there is no stream at an address', async () => {
  for (const answer of [networkError, () => new Response('', { status: 404 }), '<p>A page</p>']) {
    const { error, loading } = (await play(answer)).state();
    expect([error.failure.code, loading]).to.deep.equal(['src_failed', false]);
  }
});
