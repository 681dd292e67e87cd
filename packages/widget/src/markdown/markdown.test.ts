import { expect, fixture, waitUntil } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { html } from 'lit';
import { markdownParts } from './index.ts';
import { labels, loadRareSyntax, mount, outline } from './testing.ts';

const whole = (text, options?) => mount().show(text, options);
const shape = (text, options?) => outline(whole(text, options), ['href', 'start', 'checked', 'data-align']);
const markOf = (text, figure) => ({ start: text.indexOf(figure), end: text.indexOf(figure) + figure.length });
const texts = (root, selector) => [...root.querySelectorAll(selector)].map((each) => each.textContent);

const everything = `## Report

Sales fell **12%** to 1,234[^1]. See [the docs](https://docs.example/a) ![Chart](${location.origin}/chart.png)

> Quoted

- [x] Done
- [ ] \`Open\`

---

| Product | Region | Channel | November | December | Difference |
|---|---|---|--:|--:|--:|
| Espresso machine | North | Online | 1,000,000 | 2,000,000 | 1,000,000 |

\`\`\`sql
select ${'a_long_column_name, '.repeat(9)}1
\`\`\``;
const everyOption = {
  marks: [markOf(everything, '1,23'), { ...markOf(everything, '234'), index: 0 }],
  imageOrigins: [location.origin],
};

describe('Markdown', () => {
  before(loadRareSyntax);

  for (const [text, expected] of [
    ['**환불(전액)**은', '<p><strong>환불(전액)</>은</>'],
    ['**「注意」**です', '<p><strong>「注意」</>です</>'],
    ['これは**「注意」**です', '<p>これは<strong>「注意」</>です</>'],
    ['**注意：**abc', '<p><strong>注意：</>abc</>'],
    [
      '약 **12%**가, **`a`**를 ~~(구)~~는',
      '<p>약 <strong>12%</>가, <strong><code>a</></>를 <del>(구)</>는</>',
    ],
    ['Basic is $9 and Pro is $29.', '<p>Basic is $9 and Pro is $29.</>'],
    ['3~5일, 10~20개 ~a~ ~~b~~', '<p>3~5일, 10~20개 ~a~ <del>b</></>'],
    ['AT&amp;T, a < b, &amp;lt; `&lt;`', '<p>AT&T, a < b, &lt; <code>&lt;</></>'],
    ['caf&eacute; &#x1F642; &#65; &#0; &#xD800; &nope;', '<p>café 🙂 A \ufffd \ufffd &nope;</>'],
    ['one\ntwo\r\n\r\nthree', '<p>one<br></>two</><p>three</>'],
    ['# A #\nB\n---\n***', '<h1>A</><h2>B</><hr></>'],
    ['3. a\n  - b\n4. c', '<ol start=3><li><p>a</><ul><li><p>b</></></></><li><p>c</></></>'],
    ['- [x] a', '<ul><li><p><label><input checked=></>a</></></></>'],
    ['<img src=x onerror=alert(1)> <b>*x*</b><br>', '<p><img src=x onerror=alert(1)> <b><em>x</></b><br></>'],
    [
      '[a](javascript:alert(1)) [b](data:text/html,x) [c](www.d.example) [e](java&#115;cript:x)',
      '<p>a b c e</>',
    ],
    [
      '*3*12* or **2**3** and *this*s, **Sum**(x)',
      '<p><em>3*12</> or <strong>2**3</> and <em>this</>s, <strong>Sum</>(x)</>',
    ],
    ['x**2 + y**2', '<p>x**2 + y**2</>'],
    ['これは*3*です \uee39', '<p>これは<em>3</>です \ufffd</>'],
    ['[Note]: important', '<p>[Note]: important</>'],
    [
      'a[^1][^2](b)![^3]\n\n[^1]: https://x.example',
      '<p>a<span><sup>1</></><span><sup>2</></>(b)!<span><sup>3</></></>' +
        '<p><span><sup>1</></>: <a href=https://x.example/>https://x.example</></>',
    ],
    ['https://a.example에서', '<p><a href=https://a.example/>https://a.example</>에서</>'],
    ['https://a.example[^1]', '<p><a href=https://a.example/>https://a.example</><span><sup>1</></></>'],
    ['[a][B]\n\n[b]: https://x.example', '<p><a href=https://x.example/>a</><bdi> (x.example)</></>'],
  ]) {
    it(`shows ${JSON.stringify(text)} as a person would expect`, () =>
      expect(shape(text)).to.equal(expected));
  }

  it('keeps all the text of a table whose rows are uneven', () => {
    const root = whole('Intro\n| a | b |\n|:-:|\n| `x\\|y` | 1<br>2 |\n| 3 |\n| 4 | 5 | 6 |');
    expect(texts(root, 'p, th')).to.eql(['Intro', 'a', 'b']);
    expect(texts(root, 'td')).to.eql(['x|y', '12', '3', '', '4', '5 | 6']);
    expect(root.querySelectorAll('td br, [data-align=center]')).to.have.length(5);
  });

  for (const text of [
    '30*20*15 cm',
    '3*12 + 2*40',
    '30cm*20cm*15cm',
    '(a+b)*(c+d)*2',
    'price*qty + tax*rate',
    '2**3 + 4**2',
    '3*$5 and 10%*.5',
    '3개*2*4',
    '٣*٤*٥',
  ]) {
    it(`shows ${text} as written, also in bold and in a link`, () => {
      expect(shape(text)).to.equal(`<p>${text}</>`);
      expect(texts(whole(`**${text}** [${text}](/a)`), 'strong, a')).to.eql([text, text]);
    });
  }

  it('keeps a bar in a code span within its cell', () => {
    const root = whole('| `a|b` | c | d |\n|-|-|-|\n| `x || y` | `|` | ``p | q`` |\n| ` | tick | ` |');
    expect(texts(root, 'th, td')).to.eql(['a|b', 'c', 'd', 'x || y', '|', 'p | q', '`', 'tick', '`']);
  });

  const anchors = (text) =>
    [...whole(text).querySelectorAll('a')].map((a) => [
      a.href,
      a.target,
      a.nextElementSibling?.closest('bdi')?.textContent,
    ]);

  it('opens a link within the site in place, and says where any other leads', () => {
    const { origin } = location;
    expect(
      anchors(`[a](/account/orders?n=1) [b](${origin}/b) [c](//x.example/c) [d](/\\x.example) [e](url)`),
    ).to.eql([
      [`${origin}/account/orders?n=1`, '', undefined],
      [`${origin}/b`, '', undefined],
      ['http://x.example/c', '_blank', ' (x.example)'],
      ['http://x.example/', '_blank', ' (x.example)'],
    ]);
  });

  it('links a phone number, and shows it unless the text does', () => {
    expect(anchors('[+1 (555) 010-0100](tel:+15550100100) [555 0100](tel:+1900123)')).to.eql([
      ['tel:+15550100100', '', undefined],
      ['tel:+1900123', '', ' (+1900123)'],
    ]);
  });

  it("shows a link's real host and opens it safely", () => {
    const root = whole(
      '[bank.example](https://evil.example) <https://bank.example@evil.example> [Us](mailto:a@b.example)',
    );
    expect(texts(root, '[part=link-host]')).to.eql([' (evil.example)', ' (evil.example)', ' (a@b.example)']);
    const link = root.querySelector('a');
    expect([link.target, link.rel]).to.eql(['_blank', 'noopener noreferrer nofollow']);
  });

  it('makes an image only for a listed origin, with no referrer', () => {
    const other = `http://127.0.0.1:${location.port}`;
    const text = `![a](${other}/a.png) ![b][r] ![c](${location.origin}/c.png) ![d](data:image/png;base64,AA)\n\n[r]: ${other}/b.png`;
    expect(whole(text).querySelector('img')).to.equal(null);
    const root = whole(text, { imageOrigins: [location.origin] });
    expect([...root.querySelectorAll('img')].map((img) => [img.alt, img.referrerPolicy])).to.eql([
      ['c', 'no-referrer'],
    ]);
    expect(root.textContent).to.contain('Image: a').and.contain('Image: b').and.contain('Image: d');
  });

  it('marks figures wherever they stand, and changes nothing else', () => {
    const text =
      '# 101\r\n> - &amp; **a 102**\r\n>   \\* 103 [*104*](https://x.example)\r\n\r\n| 105 |\r\n|-|\r\n| \\| `106` 1**07** |';
    const figures = ['101', '102', '103', '104', '105', '106', '1**07'];
    const root = whole(text, { marks: figures.map((figure) => markOf(text, figure)).toReversed() });
    expect(texts(root, 'mark')).to.eql([...figures.slice(0, -1), '1', '07']);
    for (const mark of root.querySelectorAll('mark')) mark.replaceWith(mark.textContent);
    expect(outline(root)).to.equal(outline(whole(text)));
  });

  it('explains a mark to a screen reader, and on screen once it has focus', async () => {
    const mark = mount(await fixture('<div></div>'))
      .show('1,234', { marks: [{ start: 0, end: 5 }] })
      .querySelector('mark');
    expect(getComputedStyle(mark, '::after').content).to.contain(labels.untraced);
    const before = mark.offsetWidth;
    await sendKeys({ press: 'Tab' });
    expect(mark.offsetWidth).to.be.above(before * 2);
  });

  it('asks the host for its citations again', () => {
    const { show } = mount();
    show('a[^1]');
    expect(show('a[^1]', { cite: (n) => html`<b>step ${n}</b>` }).textContent).to.equal('astep 1');
  });

  for (const secure of [true, false]) {
    it(`copies code ${secure ? 'with' : 'without'} the clipboard API`, async () => {
      const root = mount(await fixture('<div></div>')).show(`\`\`\`\n<a>\n\n\t${secure}\n\`\`\``);
      const field = await fixture('<textarea></textarea>');
      if (!secure) Object.defineProperty(navigator, 'clipboard', { value: undefined, configurable: true });
      const button = root.querySelector('button');
      button.focus();
      await sendKeys({ press: 'Enter' });
      await waitUntil(() => button.textContent === labels.copied, 'never copied', { timeout: 20_000 });
      delete navigator.clipboard;
      field.focus();
      await sendKeys({ press: 'ControlOrMeta+V' });
      expect(field.value).to.equal(`<a>\n\n\t${secure}`);
    });
  }

  it('scrolls wide tables and code in their own boxes at 320 px, accessibly', async () => {
    const { host, show } = mount(await fixture('<div style="width: 320px"></div>'));
    const root = show(everything, everyOption);
    expect(host.scrollWidth).to.equal(320);
    for (const box of root.querySelectorAll('pre, [part=table]')) {
      expect(box.scrollWidth).to.be.above(320);
      expect(box.tabIndex).to.equal(0);
    }
    await expect(host).to.be.accessible();
  });

  it('uses exactly the parts that it lists', () => {
    const parts = [...whole(everything, everyOption).querySelectorAll('[part]')].map((each) => each.part[0]);
    expect([...new Set(parts)]).to.have.members(markdownParts);
  });

  it("keeps a long table's columns in line and a long list's numbers in order", async () => {
    const rows = Array.from({ length: 130 }, (_, i) => `| ${'x'.repeat(i % 9)} | ${i * i} |\n`).join('');
    const root = mount(await fixture('<div></div>')).show(
      `| a | b |\n|-|-|\n${rows}\n${'7. x\n'.repeat(120)}`,
    );
    const edges = [...root.querySelectorAll('tr')].map((row) => row.cells[1].getBoundingClientRect().left);
    expect(edges).to.have.length(131);
    expect(new Set(edges).size).to.equal(1);
    expect([...root.querySelectorAll('ol')].map((list) => list.start)).to.eql([7, 57, 107]);
  });

  for (const unit of [
    '*',
    '*a ',
    '**a *',
    '_a ',
    '[',
    '![',
    '[a](',
    '[`a` ',
    '`a``',
    '>',
    '> - ',
    '~~a ',
    '<',
    'a@',
    '|',
    '\\(',
    '\\[a',
    '$a ',
    '$$ ',
    '1*',
  ]) {
    it(`survives thousands of ${JSON.stringify(unit)}`, () => {
      const text = `${unit.repeat(5000)} end`;
      const { show } = mount();
      show(text.slice(0, 3500), { streaming: true });
      expect(show(text).textContent).to.match(/end$/);
    });
  }
});
