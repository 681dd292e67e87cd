import { expect } from '@open-wc/testing';
import { html } from 'lit';
import { createTranslate, loadTranslation } from '../messages/translate.ts';
import { focused, mount, textOf } from '../testing/mount.ts';
import { asked, planned } from '../testing/stories.ts';

const object = (properties) => ({ type: 'object', required: Object.keys(properties), properties });

async function editing(input, schema, fields) {
  const stage = await mount(
    [...planned(), asked({ input, schema })],
    html`<agent-approval></agent-approval>`,
    fields,
  );
  await stage.click('edit');
  return stage;
}

describe('a form', () => {
  for (const [schema, good, bad, sentence] of [
    [{ type: 'string', minLength: 1 }, 'a', '', 'Fill this in.'],
    [{ type: 'string', minLength: 1 }, 'a', '  ', 'Fill this in.'],
    [{ type: 'string', minLength: 3 }, 'abc', 'ab', 'Enter at least 3 characters.'],
    [{ type: 'string', maxLength: 2 }, '😀😀', 'abc', 'This has 3 characters. The limit is 2.'],
    [{ type: 'string', format: 'email' }, 'a@b.example', 'ann', 'Enter an email address'],
    [{ type: 'string', format: 'uri' }, 'https://b.example', 'b.example', 'Enter a whole address'],
    [{ type: 'string', pattern: '^A-\\d+$' }, 'A-17', 'A17', 'This is not in the expected format.'],
    [{ type: 'number' }, 1, '', 'Fill this in.'],
    [{ type: 'number', minimum: 0.0001 }, 1, '-5', 'Enter 0.0001 or more.'],
    [{ type: 'number', maximum: 10_000 }, 1, '10001', 'Enter 10,000 or less.'],
    [{ type: 'number', exclusiveMinimum: 0 }, 1, '0', 'Enter more than 0.'],
    [{ type: 'number', exclusiveMaximum: 9 }, 1, '9', 'Enter less than 9.'],
    [{ type: 'number', multipleOf: 0.01 }, 19.99, '1.005', 'Enter a multiple of 0.01.'],
    [{ type: 'integer' }, 1, '1.5', 'Enter a whole number.'],
  ] as const) {
    it(`says “${sentence}” of “${bad}”, and asks again`, async () => {
      const first = typeof good === 'number' ? 2 : 'first';
      const stage = await editing(
        { other: 'x', it: first },
        object({ other: { type: 'string' }, it: schema }),
      );
      await stage.fill('It', bad);
      expect(stage.parts('field-error')).to.be.empty;
      await stage.click('approve');
      expect(stage.parts('field-error').map(textOf).join()).to.contain(sentence);
      expect(focused() === stage.control('It')).to.be.true;
      expect(stage.commands).to.be.empty;

      await stage.fill('It', String(good));
      expect(stage.parts('field-error')).to.be.empty;
      await stage.click('approve');
      expect(stage.commands[0].input).to.eql({ other: 'x', it: good });
    });
  }

  it('says it in the widget’s language, whatever the browser’s', async () => {
    const t = createTranslate('ko', {}, await loadTranslation('ko'));
    const stage = await editing({ price: 9 }, object({ price: { type: 'number', minimum: 1 } }), { t });
    await stage.fill('Price', '-5');
    await stage.click('approve');
    expect(textOf(stage.part('field-error'))).to.equal('1 이상을 입력하세요.');
  });

  it('lets a value fit any branch of a union', async () => {
    const anyOf = ['^A', '^B'].map((pattern) => ({ type: 'string', pattern }));
    const stage = await editing({ code: 'A1' }, object({ code: { anyOf } }));
    await stage.fill('Code', 'B1');
    await stage.click('approve');
    expect(stage.commands[0].input).to.eql({ code: 'B1' });
  });

  it('shows the fields of an API call’s body beside its others, unless two share a name', async () => {
    let stage = await editing({ id: 7, body: { title: 'Old' } }, {});
    expect(stage.parts('field-label').map((label) => textOf(label).split(' ')[0])).to.eql(['ID', 'Title']);
    await stage.fill('Title', 'New');
    await stage.click('approve');
    expect(stage.commands[0].input).to.eql({ id: 7, body: { title: 'New' } });

    stage = await editing({ id: 7, body: { id: 8 } }, {});
    expect(stage.parts('field-label').map((label) => textOf(label).split(' ')[0])).to.eql([
      'ID',
      'Body',
      'ID',
    ]);
  });
});
