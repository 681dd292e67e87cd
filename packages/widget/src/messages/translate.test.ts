import { expect } from '@open-wc/testing';
import { createTranslate } from './translate.ts';

describe('createTranslate', () => {
  it('picks plurals and formats numbers by language', () => {
    const t = createTranslate('pl', {
      'plan.done.few': '{count} kroki',
      'plan.done.other': '{count} kroków',
    });
    expect([3, 12_000].map((count) => t('plan.done', { count }))).to.eql(['3 kroki', '12\u00a0000 kroków']);
  });

  it('keeps English plurals for a string that is not translated', () => {
    expect(createTranslate('ko')('plan.done', { count: 1 })).to.equal('1 step completed');
  });

  it('takes a badly written language tag', () => {
    expect(['de_DE', '', 'not a tag'].map((lang) => createTranslate(lang).locale)).to.eql([
      'de-DE',
      'en',
      'en',
    ]);
  });

  it('does not read placeholders in a value', () => {
    expect(createTranslate()('answer.cite', { step: '{n} $&', n: 1 })).to.equal('Source 1: {n} $&');
  });

  it('words a fault by code, then kind, and leaves a tool’s own sentence alone', () => {
    const t = createTranslate('de', { 'error.tool_timeout': 'Code', 'error.timeout': 'Art' });
    const faults = [
      { code: 'tool_timeout', kind: 'timeout', message: 'x' },
      { code: 'other', kind: 'timeout', message: 'x' },
      { kind: 'timeout', message: 'Already refunded' },
      { code: 'other', kind: 'network', message: 'As sent' },
    ];
    expect(faults.map((fault) => t.fault(fault))).to.eql(['Code', 'Art', 'Already refunded', 'As sent']);
  });

  it('writes English figures as Intl does, which it asks only for some', () => {
    const [quick, asked] = [createTranslate('en'), createTranslate('en-u-nu-latn')];
    for (const n of [0, 1, 0.5, 0.12345, -3, 999, 1000, 9940, 61_000, 4e6, 4e9]) {
      expect(quick('answer.cite', { n })).to.equal(asked('answer.cite', { n }));
      expect(quick.duration(n)).to.equal(asked.duration(n));
    }
  });

  it('writes spans of time', () => {
    expect([420, 59_600, 125_000, 3_720_000].map(createTranslate().duration)).to.eql([
      '0.4s',
      '1m 0s',
      '2m 5s',
      '1h 2m',
    ]);
  });
});
