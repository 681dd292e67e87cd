import { expect, fixture, nextFrame, oneEvent, waitUntil } from '@open-wc/testing';
import * as fc from 'fast-check';
import { Lexer } from 'marked';
import { loadRareSyntax, mount, outline } from './testing.ts';

const streaming = { streaming: true };
const seed = 20_260_101;

function eachPrefix(text, check) {
  const { show } = mount();
  for (let end = 1; end <= text.length; end++) check(show(text.slice(0, end), streaming), text.slice(0, end));
  return show(text);
}

const long = {
  paragraph: 'A **bold** word and `code` in a sentence[^1]. '.repeat(300),
  lines: 'A *line* of text\n'.repeat(600),
  table: `| a | b |\n|-|-:|\n${'| **x** | 1,234 |\n'.repeat(300)}`,
  list: '1. An item\n   - nested\n'.repeat(200),
  quote: '> A paragraph.\n>\n'.repeat(300),
  code: `\`\`\`\n${'let a = "<b>";\n'.repeat(600)}`,
  'line of code': `\`\`\`\n${'{"a":"🙂"},'.repeat(900)}`,
  'table in an item': `- | a |\n  |-|\n${'  | x |\n'.repeat(300)}`,
};

const fragments = [
  '\n,\n,\n\n,\r\n,\r, ,  ,    ,\t,word,한글,🙂,12,\\,&amp;',
  '- ,* ,1. ,2) ,> ,# ,- [x] ,\n===\n,\n---\n,```,\n```\n,~~~',
  '*,**,_,~~,`,[,],(,),[^1],[r],[a](https://x.example),<br>',
  '$,$$,\n$$\n,\\(,\\),\n\\[\n,\\],3*4,عربي',
  '|,| a | b |\n,|-|:-:|\n,\n\n[r]: https://x.example\n,\n[^1]: note,www.x.example',
].flatMap((group) => group.split(','));

describe('streaming Markdown', () => {
  before(loadRareSyntax);

  for (const text of [
    '| Name | Total |\n|:--|--:|\n| **Tea** | 1,200 |\n| Cocoa | `9` |\n\nEnd',
    'Intro:\r\n| Name | Total |\r\n| --- | --- |\r\n| Tea | 1 |\r\n',
    'Name | Total\n--- | ---\nTea | 1\n',
    '> - | Name | Total |\n>   |---|---|\n>   | Tea | 1 |',
  ]) {
    it(`shows no pipes, and one lasting table, for ${JSON.stringify(text)}`, () => {
      let table;
      const end = eachPrefix(text, (root, prefix) => {
        expect(root.textContent, prefix).not.to.match(/[|*`-]/);
        table ??= root.querySelector('table');
        expect(root.querySelector('table') === table, prefix).to.equal(true);
      });
      expect(end.querySelector('table') === table && table.rows[1].cells[0].textContent).to.equal('Tea');
    });
  }

  it('shows an open fence as literal code at every moment', () => {
    const code = '<b>x</b> **y** [^1] &amp;\n| a |\n';
    eachPrefix(`\`\`\`html\n${code}\`\`\`\n`, (root, prefix) => {
      if (prefix.length < 8) expect(root.textContent).to.equal('');
      else expect(root.querySelector('pre').textContent).to.equal(code.slice(0, prefix.length - 8));
    });
  });

  for (const text of [
    'A **bold *and* nested** word, ***both***, __this__, ~~gone~~ and `co*de` or ``a b``.',
    'See [the **docs**](https://x.example/a_(b) "Title") and[^12][^3] AT&amp;T![^4] 🙂.',
    '**환불(전액)**은 **「注意」**です **[a](https://x.example)** (**b**) **`c`**',
    '## A **title**\n\n1. **One**: a\n2. *Two*\n   - [x] b\n\n---\n\n> c\n\n[r]: https://x.example "T"\n',
    'snake_case, 2*3*4 and 3~5 stay as they are',
  ]) {
    it(`only ever adds to what is shown of ${JSON.stringify(text)}`, () => {
      let shown = '';
      eachPrefix(text, (root, prefix) => {
        expect(root.textContent.slice(0, shown.length), prefix).to.equal(shown);
        shown = root.textContent.trimEnd();
      });
      expect(shown).to.equal(mount().show(text).textContent);
    });
  }

  it('links a bare address only once it is whole', () => {
    eachPrefix('Go to https://x.example/page now', (root, prefix) => {
      expect(root.querySelector('a')?.href).to.equal(
        /page n/.test(prefix) ? 'https://x.example/page' : undefined,
      );
    });
  });

  for (const [kind, text] of Object.entries(long)) {
    it(`leaves the start of one long ${kind} alone, and ends as if shown whole`, () => {
      const { show } = mount();
      const half = text.length >> 1;
      const root = show(text.slice(0, half), streaming);
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      const nodes = [];
      while (walker.nextNode()) nodes.push([walker.currentNode, walker.currentNode.data]);
      for (let end = half; end < text.length; end += 37) show(text.slice(0, end), streaming);
      expect(outline(show(text))).to.equal(outline(mount().show(text)));
      for (const [node, data] of nodes.slice(0, -2)) expect(root.contains(node) && node.data).to.equal(data);
      expect(root.textContent).not.to.match(/[*`|]/);
    });
  }

  it('reads a 200 kB text in slices, and ends as if it had been streamed', async () => {
    const text = Object.values(long).slice(0, 5).join('\n\n').repeat(6);
    const root = mount().show(text);
    expect(text.length).to.be.above(200_000);
    expect(root.ariaBusy).to.equal('true');
    expect(root.textContent.length).to.be.within(1000, 10_000);
    await waitUntil(() => !root.ariaBusy, 'never finished', { timeout: 25_000 });
    const { show } = mount();
    for (let end = 0; end < text.length; end += 2000) show(text.slice(0, end), streaming);
    expect(outline(root) === outline(show(text))).to.equal(true);
  });

  it('takes a burst of streamed text in slices, and loses none of what comes meanwhile', async () => {
    const { show } = mount();
    show(long.paragraph.slice(0, 100), streaming);
    const root = show(long.paragraph.slice(0, 5000), streaming);
    const shown = root.textContent;
    expect(shown.length).to.be.within(1000, 2100);
    expect(show(long.paragraph).textContent).to.equal(shown);
    await waitUntil(() => !root.ariaBusy, 'never finished', { timeout: 25_000 });
    expect(outline(root)).to.equal(outline(mount().show(long.paragraph)));
  });

  it('keeps the later pieces of a long paragraph when its start is marked', () => {
    const { show } = mount();
    const last = show(long.paragraph).firstChild.lastChild;
    const text = last.firstChild;
    for (const marks of [[{ start: 0, end: 1 }], []]) {
      const root = show(long.paragraph, { marks });
      expect(root.firstChild.lastChild === last && last.firstChild === text).to.equal(true);
    }
  });

  it('brings late marks and definitions to settled blocks, and takes marks away again', () => {
    const text = `[a][r]\n\n| 11 |\n|-|\n${'| 2 [r] |\n'.repeat(120)}\n${'- 3\n'.repeat(120)}\n`;
    const { show } = mount();
    show(text, streaming);
    const ended = `${text}[r]: https://x.example`;
    expect(show(ended).querySelectorAll('a')).to.have.length(121);
    const marks = [...ended.matchAll(/\d+/g)].map((match) => ({ start: match.index, end: match.index + 1 }));
    expect(show(ended, { marks: marks.slice(0, 1) }).querySelectorAll('th mark')).to.have.length(1);
    expect(show(ended, { marks }).querySelectorAll('mark')).to.have.length(241);
    expect(show(ended).querySelectorAll('mark')).to.have.length(0);
  });

  it('ends as if shown whole, however the text arrived or was rewritten', async () => {
    const piece = fc.oneof(
      {
        weight: 60,
        arbitrary: fc.constantFrom(...fragments),
      },
      { weight: 1, arbitrary: fc.constantFrom(...Object.values(long).map((text) => text.slice(0, 4200))) },
    );
    const document = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
    const steps = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1 });
    await fc.assert(
      fc.property(document, steps, fc.option(document, { freq: 2 }), fc.nat(), (text, sizes, draft, at) => {
        const { show } = mount();
        const cut = at % (text.length + 1);
        if (draft) show(text.slice(0, cut) + draft, streaming);
        const scale = Math.ceil(text.length / 300);
        for (let end = draft ? cut : 0, i = 0; end < text.length; end += sizes[i++ % sizes.length] * scale) {
          show(text.slice(0, end), streaming);
        }
        expect(outline(show(text, streaming))).to.equal(outline(mount().show(text, streaming)));
        const marks = [{ start: cut, end: cut + 4 }];
        expect(outline(show(text, { marks }))).to.equal(outline(mount().show(text, { marks })));
      }),
      {
        seed,
        numRuns: 400,
        examples: [[`[${'r'.repeat(40)}]\n> \n\n[${'r'.repeat(40)}]: https://x.example\n`, [1], null, 0]],
      },
    );
  });

  it("finds the same blocks as marked's block lexer", async () => {
    const indent = (text, first, rest) => first + text.replaceAll('\n', `\n${rest}`);
    const { blocks } = fc.letrec((tie) => ({
      blocks: fc.array(tie('block'), { minLength: 1, maxLength: 3 }).map((each) => each.join('\n\n')),
      block: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('a\nb', '## c', 'd\n===', '___', '```js\n- e\n\n> f\n```', '| g |\n|---|\n| h |'),
        tie('blocks').map((text) => indent(text, '> ', '> ')),
        fc
          .tuple(
            fc.constantFrom('- ', '+   ', '1. ', '10) '),
            fc.array(tie('blocks'), { minLength: 1, maxLength: 2 }),
          )
          .map(([sign, items]) =>
            items.map((text) => indent(text, sign, ' '.repeat(sign.length))).join('\n'),
          ),
      ),
    }));
    const kinds = { blockquote: 'blockquote', list_item: 'li', code: 'pre', table: 'table', hr: 'hr' };
    const expected = (tokens, depth) =>
      tokens.flatMap((token) => {
        if (token.type === 'space') return [];
        if (token.type === 'list') return expected(token.items, depth);
        const inner = ['blockquote', 'list_item'].includes(token.type)
          ? expected(token.tokens, depth + 1)
          : [];
        return [`${depth} ${token.depth ? `h${token.depth}` : (kinds[token.type] ?? 'p')}`, ...inner];
      });
    const depthOf = (element) => {
      const container = element.parentElement.closest('blockquote, li');
      return container ? depthOf(container) + 1 : 0;
    };
    await fc.assert(
      fc.property(blocks, (text) => {
        const found = mount().show(text).querySelectorAll('blockquote, li, pre, table, hr, p, h1, h2');
        expect([...found].map((each) => `${depthOf(each)} ${each.localName}`)).to.eql(
          expected(Lexer.lex(text), 0),
        );
      }),
      { seed, numRuns: 200 },
    );
  });

  for (const [name, start, rest, options] of [
    [
      'the paragraph grows',
      'Sales fell 1,234 units in',
      ' **May** and [June](https://x.example).\n\nMore',
      {},
    ],
    ['a figure in it is marked', 'Sales fell 1,234 units in', ' May.', { marks: [{ start: 11, end: 16 }] }],
    ['it becomes a link', 'See [Sales fell 1,234 units', '](https://x.example) now', {}],
    ['it becomes a heading', 'Sales fell 1,234 units', '\n===\nMore', {}],
    ['code grows', '```\nSales fell 1,234 units', ' more\nlines\n```', {}],
    ['a table grows long', '| a |\n|-|\n| Sales fell 1,234 units', ` |\n${'| b |\n'.repeat(60)}`, {}],
  ]) {
    it(`keeps a selection when ${name as string}`, async () => {
      const { scope, show } = mount(await fixture('<div></div>'));
      const node = show(start, streaming).querySelector('p, td, code').lastChild;
      getSelection().setBaseAndExtent(node, node.data.indexOf('its'), node, node.data.indexOf('fell'));
      await oneEvent(document, 'selectionchange');
      await import('./selection.ts');
      await nextFrame();
      for (let end = 1; end <= rest.length; end++) show(start + rest.slice(0, end), streaming);
      show(start + rest, options);
      expect(scope.getSelection().toString()).to.equal('fell 1,234 un');
      expect(scope.getSelection().direction).to.equal('backward');
    });
  }
});
