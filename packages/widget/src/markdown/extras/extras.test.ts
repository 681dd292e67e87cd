import { aTimeout, expect, fixture, waitUntil } from '@open-wc/testing';
import { loadRareSyntax, mount, outline } from '../testing.ts';

const streaming = { streaming: true };
const whole = (text, options?) => mount().show(text, options);
const texts = (root, selector) => [...root.querySelectorAll(selector)].map((each) => each.textContent);
const appears = (root, selector) =>
  waitUntil(() => root.querySelector(selector), selector, { timeout: 20_000 });
const fetched = (name) => performance.getEntriesByType('resource').some((each) => each.name.includes(name));

describe('syntax that loads on demand', () => {
  it('loads nothing for prices and arithmetic, and no marked for a formula', async () => {
    const { show } = mount(await fixture('<div></div>'));
    show('It is $9 and $29, or 3*12 + 2*40.');
    await aTimeout(300);
    expect(fetched('extras/index')).to.equal(false);
    await appears(show(String.raw`So \(x_{1}*y_{2}\) is $9.`), 'math');
    expect([fetched('marked'), fetched('highlight')]).to.eql([false, false]);
  });
});

describe('formulas', () => {
  before(loadRareSyntax);

  for (const [before, formula, after] of [
    ['Plans are $9 and $29: ', String.raw`\[ \frac{a}{b} \]`, ''],
    ['Let ', String.raw`\(a_1 * b_2 * c\)`, ' be it.'],
    ['Let ', '$x$', ' be $5.'],
    ['From $5, ', '$2x + 1$', '.'],
    ['넓이는 ', String.raw`$\pi r^2$`, '입니다.'],
    ['', String.raw`$$\text{cost} = \$5 \times n$$`, ''],
    ['', '$$\na\n=\nb\n- c\n+ d\n$$', ''],
    ['', '\\[\n\\begin{aligned}\na &= 1 \\\\[2pt]\n    b &> [x](y)\n\\end{aligned}\n\\]', ''],
  ]) {
    it(`typesets ${JSON.stringify(formula)}`, async () => {
      const root = whole(before + formula + after);
      expect(texts(root, '.md-math')).to.eql([formula.replace('    ', '')]);
      await appears(root, 'math');
      root.querySelector('.md-math').remove();
      expect(outline(root, [])).to.equal(`<p>${before}${after}</>`);
    });
  }

  for (const text of [
    '$9 and $29',
    '$9-$29, $9/$29 or $1,000–$2,000',
    '9$ or 29$',
    'From $5 to 10$',
    '$5에서 10$까지',
    'US$5 and CA$ 7',
    'Cheap ($), mid ($$), dear ($$$), mid ($$)',
    'One is $$ and the other is $$.',
    '$HOME/$USER',
  ]) {
    it(`leaves ${text} as text`, () => expect(outline(whole(text), [])).to.equal(`<p>${text}</>`));
  }

  it('leaves code, escaped brackets and bold prices alone', () => {
    const root = whole(String.raw`\[1\] \[see above\] **$5** in **US$** \$x\$ ` + '`$x$`');
    expect(outline(root, [])).to.equal(
      '<p>[1] [see above] <strong>$5</> in <strong>US$</> $x$ <code>$x$</></>',
    );
  });

  it('typesets in emphasis, lists, cells and a fence, and goes on after it', async () => {
    const root = whole(
      '**$a$**\n\n1. b\n   $$\n   - b\n   $$\n2. c\n\n| $P(A|B)$ | $5 |\n|-|-|\n\n```math\nd\n```',
    );
    await waitUntil(() => root.querySelectorAll('math').length === 4, 'not all', { timeout: 20_000 });
    expect([texts(root, 'li').length, texts(root, 'th')[1], texts(root, 'br, pre')]).to.eql([2, '$5', []]);
  });

  it('shows no half of a formula, and keeps one that is typeset while text follows', async () => {
    const { show } = mount();
    const text = String.raw`See \(\frac{a}{b}\) now`;
    for (let end = 4; end < text.indexOf(' now'); end++)
      expect(show(text.slice(0, end), streaming).textContent.trim()).to.equal('See');
    const root = show(text, streaming);
    await appears(root, 'math');
    const math = root.querySelector('math');
    expect(show(`${text} and then`).contains(math)).to.equal(true);
  });

  it('shows as written what is no TeX, or would link or load', async () => {
    const bad = [String.raw`$\nope{a}$`, String.raw`$\href{/a}{b}$`, String.raw`$\def\a{\a}\a$`];
    const root = whole(`${bad.join(' ')} $x$`);
    await appears(root, 'math');
    expect(texts(root, '.md-math:not(:has(math))')).to.eql(bad);
  });

  it('marks a formula that holds an untraced figure', () => {
    expect(texts(whole('A $x = 42$ b', { marks: [{ start: 7, end: 9 }] }), 'mark')).to.eql(['$x = 42$']);
  });

  it('scrolls a wide formula in its own box', async () => {
    const { host, show } = mount(await fixture('<div style="width: 320px"></div>'));
    await appears(show(`$$${'a + '.repeat(60)}b$$`), '[tabindex] > math');
    expect(host.scrollWidth).to.equal(320);
  });
});

describe('highlighting', () => {
  before(loadRareSyntax);

  for (const [language, code, keyword] of [
    ['js', 'const a = "<b>"; // c\n', 'const'],
    ['Python', 'def a():\n\treturn 1\n', 'def'],
    ['postgresql', `${'SELECT 1;\n'.repeat(300)}`, 'SELECT'],
  ]) {
    it(`colours ${language} once its fence has closed, and changes no character`, async () => {
      const { show } = mount(await fixture('<div style="--_link: rgb(1, 2, 3)"></div>'));
      const text = `\`\`\`${language}\n${code}\`\`\`\n`;
      const root = show(text, streaming);
      await appears(root, '[data-token=kwd]');
      const token = root.querySelector('[data-token=kwd]');
      expect([token.textContent, getComputedStyle(token).color]).to.eql([keyword, 'rgb(1, 2, 3)']);
      expect(show(`${text}More`).contains(token)).to.equal(true);
      expect(root.querySelector('code').textContent).to.equal(code);
    });
  }

  it('leaves an open fence, Mermaid and unknown languages plain', async () => {
    const text = ['js', 'mermaid', 'constructor', 'js']
      .map((name) => `\`\`\`${name}\nif (a) b\n`)
      .join('```\n');
    const root = whole(text, streaming);
    await appears(root, '[data-token]');
    expect([...root.querySelectorAll('code')].map((code) => code.childElementCount > 0)).to.eql([
      true,
      false,
      false,
      false,
    ]);
  });
});

describe('direction', () => {
  before(loadRareSyntax);

  for (const [text, direction] of [
    ['Visa مقبولة في جميع المتاجر', 'rtl'],
    ['- Visa و Mastercard مقبولتان', 'rtl'],
    ['`git push origin main now` ثم انتظر', 'rtl'],
    ['iPhone זמין עכשיו', 'rtl'],
    ['مرحبا means hello in Arabic', 'ltr'],
    ['Hello', 'ltr'],
  ]) {
    it(`runs ${text} ${direction}`, async () => {
      const root = mount(await fixture('<div></div>')).show(`English first.\n\n${text}`);
      expect([...root.children].map((block) => getComputedStyle(block).direction)).to.eql(['ltr', direction]);
    });
  }

  for (const latin of ['`--force`', '--force', 'git push --force', 'C++', '.env', '+966 50 123', '`a()`']) {
    it(`keeps ${latin} in order within Arabic`, async () => {
      const root = mount(await fixture('<div></div>')).show(`استخدم الخيار ${latin} عند الحاجة`);
      const lefts = [];
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      for (let node; (node = walker.nextNode());) {
        for (const { index } of node.data.matchAll(/[!-~]/g)) {
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + 1);
          lefts.push(range.getBoundingClientRect().left);
        }
      }
      expect(lefts).to.have.length(latin.replaceAll(/[` ]/g, '').length);
      expect(lefts).to.eql(lefts.toSorted((a, b) => a - b));
    });
  }
});
