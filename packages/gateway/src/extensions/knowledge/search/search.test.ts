import { text as readText } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { enginesOf } from '../../../core/host.ts';
import { openStore } from '../../../core/store/store.ts';
import { lastingDatabase } from '../../../testing/gateway.ts';
import { listen } from '../../../testing/listen.ts';
import { extensions } from '../../index.ts';
import { searchOn, storePages } from './testing.ts';

const { signal } = new AbortController();
const pagesOf = (texts) => Object.fromEntries(texts.map((text) => [text, [{ text }]]));

async function site(pages) {
  const store = await openStore(await lastingDatabase(), enginesOf(extensions));
  onTestFinished(() => store.close());
  const { db } = store;
  const put = (changes, source = 'site') => storePages(db, source, changes);
  await put(pages);
  function instance(model?) {
    const logs: unknown[] = [];
    const search = searchOn(db, model, (_level, message, fields) => logs.push({ message, ...fields }));
    const find = (query, sources = ['site'], keeps?) => search.find(sources, query, 5, signal, keeps);
    const urls = async (query, sources?, keeps?) => (await find(query, sources, keeps)).map(({ url }) => url);
    return { find, urls, logs, prepare: () => search.prepare(['site'], signal) };
  }
  return { db, put, instance, ...instance() };
}

it('indexes long pages to their ends, though it reads few passages at a time', async () => {
  const long = (last) => [...Array.from({ length: 699 }, () => ({ text: 'Filler.' })), { text: last }];
  const { urls } = await site({ a: long('Apples.'), b: long('Bananas.'), c: long('Cherries.') });
  expect([await urls('apples'), await urls('bananas'), await urls('cherries')]).toEqual([
    ['a'],
    ['b'],
    ['c'],
  ]);
});

describe('by words', () => {
  // Each text, and the queries that must find it first among all of them.
  const forms = {
    'Cancelled subscriptions end at once.': ['cancelling a subscription', 'subscirption', 'CANCEL'],
    'The login page has a ForeignKey.': ['log in', 'foreign keys', 'ｌｏｇｉｎ'],
    'Delivery takes a week.': ['shipping'],
    '주문을 취소하면 환불됩니다.': [
      '환불은 어떻게 받나요',
      '취소했어요',
      '주문취소',
      '환불'.normalize('NFD'),
    ],
    '책을 빌릴 수 있습니다.': ['책이', '책', '빌려요', '빌립니다'],
    '새 계정을 만듭니다.': ['만들고 싶어요', '만드는 법', '계정에서는', '생성'],
    '선반의 높이를 조절': ['높이', '높이는'],
    'お支払いはサーバーで処理されました。': ['払う', 'サーバ', 'ｻｰﾊﾞｰ', '処理したいのですが'],
    '名前にふりがなを付けます。': ['ふりがな', 'フリガナは', '付けたい'],
    'تُشْحَنُ الطَّلَبَاتُ بِالبَرِيدِ': ['طلب', 'وطلبي', 'البريد', 'كيف يشحن', 'للطلبات'],
    'إعادة الأموال خلال ٣٠ يوما': ['اعاده', 'أمـوال', '30'],
    'Rücksendungen und Größen der Schuhe': ['Rücksendung', 'grossen', 'Schuh', 'Schuhe Größe'],
    'Die Kosten für den Versand': ['Versandkosten'],
    'Les colis sont expédiés et remboursés': ["l'expedition", 'rembourser', 'remboursement'],
    'Aceptamos devoluciones y tarjetas': ['devolución', '¿aceptan tarjeta?'],
    'As encomendas são entregues': ['encomenda', 'entrega', 'entregar'],
    '您可以在设置中修改密码。': ['怎么改密码', '密码'],
  };

  it('finds other forms of a word', async () => {
    const { urls } = await site(pagesOf(Object.keys(forms)));
    for (const [text, queries] of Object.entries(forms))
      for (const query of queries) expect.soft((await urls(query))[0], query).toBe(text);
  });

  it.each([
    ['묶고 싶어요', '그룹'],
    ['어디서 넣나요', '삽입'],
    ['끄려면', '해제'],
    ['찾는 법', '검색'],
    ['골라서', '선택'],
    ['라벨을', '레이블'],
    ['색깔이', '색상'],
    ['사진은', '이미지'],
  ])('finds a synonym of %s, whatever its ending', async (query, text) => {
    const { urls } = await site(pagesOf([text, '배송']));
    expect(await urls(query)).toEqual([text]);
  });

  it('gives nothing for what the site lacks, though the question has its small words', async () => {
    const { urls } = await site(
      pagesOf([...Object.keys(forms), 'How do I do it? 어떻게 하나요? どうすればいいですか']),
    );
    for (const query of [
      'How do I bake bread?',
      '김치는 어떻게 하나요',
      '天気はどうですか',
      'ما هو الطقس',
      '?!',
      ' ',
    ])
      expect.soft(await urls(query), query).toEqual([]);
  });

  it('finds the one page of a small site by one word of a long question', async () => {
    const { urls } = await site(pagesOf(['Refunds take five days.']));
    expect(await urls('my blue teapot arrived broken, when is the refund paid')).toHaveLength(1);
  });

  it('puts a title before a heading, and a heading before the text', async () => {
    const text = 'Some words about it.';
    const { urls } = await site({
      a: [{ title: 'Shop', heading: 'Notes', text: 'Some words about refunds.' }],
      b: [{ title: 'Shop', heading: 'Refunds', text }],
      c: [{ title: 'Refunds', heading: 'Notes', text }],
    });
    expect(await urls('refund')).toEqual(['c', 'b', 'a']);
  });

  it('gives several pages, and cuts the later results to the part that matters', async () => {
    const filler = 'Nothing to see here at all. '.repeat(25);
    const text = `${filler}A refund takes five days. ${filler}`;
    const many = Array.from({ length: 6 }, () => ({ text }));
    const { find } = await site({ a: many, b: many.slice(2), c: many.slice(3) });
    const found = await find('refund');
    expect(found.map(({ url }) => url).slice(0, 3)).toEqual(['a', 'b', 'c']);
    expect(found[0]!.text).toBe(text);
    expect(found[2]!.text).toMatch(/^… Nothing.*A refund takes five days\..*…$/);
    expect(found[2]!.text.length).toBeLessThan(610);
  });

  it('takes any query as text', async () => {
    const { urls } = await site(pagesOf(['refund', 'other']));
    for (const query of [
      '"refund',
      'refund* NOT (',
      "refund'; --",
      '-refund \\ %',
      'refund\0\ud800',
      '__proto__ refund',
    ])
      expect(await urls(query)).toEqual(['refund']);
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: 'binary' }), async (noise) => {
        expect(await urls(`refund ${noise}`)).not.toContain('other');
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it('keeps to the sources that it is given, and leaves out what is excluded', async () => {
    const { put, find, urls } = await site({ a: [{ text: 'our refund' }], b: [{ text: 'a refund' }] });
    await put({ a: [{ text: 'their refund and voucher' }] }, 'theirs');
    expect(await find('refund', ['theirs'])).toMatchObject([{ text: 'their refund and voucher' }]);
    expect(await find('our refund')).toMatchObject([{ text: 'our refund' }, { text: 'a refund' }]);
    expect(await urls('voucher')).toEqual([]);
    expect(await urls('refund', [])).toEqual([]);
    expect(await urls('refund', ['site', 'theirs'], (url) => url !== 'a')).toEqual(['b']);
  });

  it('gives what a new instance gives, after any changes', async () => {
    const word = fc.constantFrom('refund', 'refunds', 'refill', 'parcel', 'voucher', 'size', '환불');
    const passage = fc.record({ title: word, text: fc.array(word).map((words) => words.join(' ')) });
    const change = fc.dictionary(fc.constantFrom('a', 'B', 'c', 'é'), fc.array(passage, { maxLength: 3 }));
    const { put, find, prepare, instance } = await site({});
    await fc.assert(
      fc.asyncProperty(change, word, word, fc.boolean(), async (pages, first, second, tidies) => {
        await put(pages);
        const query = `${first} ${second}`;
        const [found] = await Promise.all([find(query), tidies && prepare()]);
        expect(found).toEqual(await instance().find(query));
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('by meaning', () => {
  const topics = [/refund|money back/i, /parcel|courier/i, /voucher/i];
  const pages = pagesOf(['A refund takes five days.', 'Each parcel is insured.']);

  /** Serves embeddings in OpenAI's and Google's shapes. Its fields can be changed while it runs. */
  async function provider() {
    const state = {
      texts: [] as string[],
      calls: [] as any[],
      status: 200,
      most: Infinity,
      shift: 0,
      extra: 0,
    };
    const embed = (text) => {
      const topic = topics.findIndex((pattern) => pattern.test(text));
      return Array.from({ length: 8 + state.extra }, (_, at) => (at === state.shift + topic + 1 ? 1 : -0.01));
    };
    const origin = await listen((request, response) => {
      void readText(request).then((sent) => {
        const body = JSON.parse(sent);
        const texts = body.input ?? (body.requests ?? [body]).map(({ content }) => content.parts[0].text);
        state.calls.push({ url: request.url, headers: request.headers, body, size: texts.length });
        const status = texts.join('').length > state.most ? 413 : state.status;
        if (status === 200) state.texts.push(...texts.filter((text) => text.endsWith('.')));
        const reply = {
          data: texts.map((text) => ({ embedding: embed(text) })),
          embeddings: texts.map((text) => ({ values: embed(text) })),
          embedding: { values: embed(texts[0]) },
        };
        response.writeHead(status, { 'content-type': 'application/json' });
        response.end(JSON.stringify(status === 200 ? reply : { error: { message: 'No: test-key-123' } }));
      });
    });
    return Object.assign(state, {
      model: { baseURL: `${origin}/v1`, model: 'small', apiKey: 'test-key-123' },
    });
  }

  it.each([
    [undefined, '/v1/embeddings'],
    ['openai', '/v1/embeddings'],
    ['ollama', '/v1/embeddings'],
    ['openrouter', '/v1/embeddings'],
    ['azure', '/v1/embeddings'],
    ['google', '/v1/models/small:batchEmbedContents'],
  ])('finds a page that shares no word with the question, through %s', async (name, path) => {
    const { model, calls } = await provider();
    const { prepare, urls } = (await site(pages)).instance({
      ...model,
      provider: name,
      headers: { 'x-team': 'a' },
    });
    await prepare();
    expect(await urls('money back')).toEqual(['A refund takes five days.']);
    expect(await urls('insured')).toEqual(['Each parcel is insured.']);
    expect(await urls('weather')).toEqual([]);
    expect(calls[0]).toMatchObject({ url: expect.stringContaining(path), headers: { 'x-team': 'a' } });
  });

  it('embeds each text once, whichever instance comes first, and forgets what is gone', async () => {
    const { model, texts } = await provider();
    const { instance, put, db } = await site(pages);
    const [one, two] = [instance(model), instance(model)];
    for (let round = 0; round < 2; round++) await Promise.all([one.prepare(), two.prepare()]);
    expect(texts.splice(0).toSorted()).toEqual(Object.keys(pages));
    for (const { urls } of [one, two]) expect(await urls('courier')).toEqual(['Each parcel is insured.']);

    await put({
      'A refund takes five days.': [],
      'Each parcel is insured.': [{ text: 'A voucher.' }, { text: 'Each parcel is insured.' }],
    });
    await two.prepare();
    await one.prepare();
    expect(texts).toEqual(['A voucher.']);
    expect(await one.urls('money back')).toEqual([]);
    // Two passages, and the sample by which the model is known.
    expect(await db.selectFrom('knowledge_vectors').select('key').execute()).toHaveLength(3);
  });

  it('sends small batches, and smaller ones or shorter texts where those are refused', async () => {
    const served = await provider();
    served.most = 700;
    const many = pagesOf(Array.from({ length: 70 }, (_, n) => `Voucher number ${n} is valid for a year.`));
    const { prepare, urls, logs } = (
      await site({ ...many, long: [{ text: 'A refund. '.repeat(140) }] })
    ).instance(served.model);
    await prepare();
    expect(Math.max(...served.calls.map(({ size }) => size))).toBeLessThanOrEqual(32);
    expect(served.texts).toHaveLength(70);
    expect(await urls('money back')).toEqual(['long']);
    expect(logs).toEqual([]);
  });

  it('keeps the best page by words first, where a model that has not understood prefers others', async () => {
    const others = Array.from({ length: 12 }, (_, n) => `Each parcel of size ${n} is insured.`);
    const { prepare, urls } = (await site(pagesOf([...others, 'Knives are dispatched.']))).instance(
      (await provider()).model,
    );
    await prepare();
    expect((await urls('knives dispatched courier'))[0]).toBe('Knives are dispatched.');
  });

  it("keeps to a model's own limit on texts", async () => {
    const sizes: number[] = [];
    const doEmbed = async ({ values }) => (
      sizes.push(values.length),
      { embeddings: values.map(() => [1, 0]) }
    );
    await (await site(pages)).instance({ maxEmbeddingsPerCall: 1, doEmbed }).prepare();
    expect(new Set(sizes)).toEqual(new Set([1]));
  });

  it('goes on by words while the model is down, without asking it for every search', async () => {
    const served = await provider();
    const { prepare, urls, logs } = (await site(pages)).instance(served.model);
    served.status = 503;
    await prepare();
    expect(await urls('refund')).toHaveLength(1);
    served.status = 200;
    await prepare();
    expect(await urls('money back')).toHaveLength(1);

    served.status = 401;
    served.calls.length = 0;
    for (let round = 0; round < 3; round++) expect(await urls('refund')).toHaveLength(1);
    expect(served.calls).toHaveLength(1);
    expect(logs).toMatchObject([{}, { error: { message: 'No: [masked secret]' } }]);
  });

  it.each(['small', 'large'])('embeds anew for another model, named %s', async (name) => {
    const served = await provider();
    const { instance } = await site(pages);
    await instance(served.model).prepare();
    served.shift = 1;
    const { prepare, urls } = instance({ ...served.model, model: name });
    expect(await urls('refund')).toEqual(['A refund takes five days.']);
    await prepare();
    expect(await urls('money back')).toEqual(['A refund takes five days.']);
  });

  it('notices vectors of another length while it runs', async () => {
    const served = await provider();
    const { prepare, urls } = (await site(pages)).instance(served.model);
    await prepare();
    served.extra = 4;
    expect(await urls('refund')).toEqual(['A refund takes five days.']);
    await prepare();
    expect(await urls('money back')).toEqual(['A refund takes five days.']);
  });

  it.each([
    [{ provider: 'anthropic', model: 'x', apiKey: 'k' }, /embeddingModel must be an embedding model/],
    [['ollama:a', 'ollama:b'], /embeddingModel must be one model/],
    ['small', /embeddingModel is "small", which names no provider/],
  ])('refuses %j at the start', (model, message) => {
    expect(() => searchOn(undefined as never, model)).toThrow(message);
  });
});
