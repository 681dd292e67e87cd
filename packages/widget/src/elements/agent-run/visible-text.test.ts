import { expect, fixtureSync } from '@open-wc/testing';
import { visibleText } from './visible-text.ts';

function read(markup, selector = '#page', limit = 1000) {
  const root = fixtureSync(`<div><div id="page">${markup}</div></div>`);
  return visibleText([...root.querySelectorAll(selector)], limit);
}

describe('the page’s visible text', () => {
  it('has a line for each block and a tab between cells', () => {
    expect(
      read(
        '<h1>Ket<b>tle</b>\n  two</h1>a<br>b<table><tr><td>Price</td> <td>$9</td><tr><td>c</table><pre>x\ny</pre>',
      ),
    ).to.equal('Kettle two\na\nb\nPrice\t$9\nc\nx\ny');
  });

  for (const hidden of [
    '<p hidden>no</p>',
    '<p style="visibility: hidden">no</p>',
    '<p style="opacity: 0"><b>no</b></p>',
    '<details><summary></summary>no</details>',
    '<input value="no">',
    '<textarea>no</textarea>',
    '<select><option>no</option></select>',
    '<div contenteditable><b>no</b></div>',
    '<style>no {}</style>',
    '<agent-answer><b>no</b></agent-answer>',
  ]) {
    it(`leaves out ${hidden}, also when the selector names it`, () => {
      expect([read(`yes${hidden}`), read(hidden, '#page *')]).to.eql(['yes', '']);
    });
  }

  it('takes nested matches once', () => {
    expect(read('<p>a <b>b</b></p><b>c</b>', 'p, b')).to.equal('a b\nc');
  });

  it('reads shadow roots as they are drawn', () => {
    const host = fixtureSync('<div>slotted<i slot="none">no</i></div>');
    host.attachShadow({ mode: 'open' }).innerHTML = 'before <slot></slot> after';
    expect(visibleText([host], 100)).to.equal('before slotted after');
  });

  it('stops at its limit, between characters', () => {
    expect([read('a🙂🙂', '#page', 4), read('word '.repeat(50_000), '#page', 20_000).length]).to.eql([
      'a🙂',
      20_000,
    ]);
  });
});
