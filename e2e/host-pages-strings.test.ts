// Every built-in language has every string of the widget's, and a sentence for each of the gateway's codes.
import { globSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createTranslate, loadTranslation } from '../packages/widget/src/messages/translate.ts';
import { hasInvisible } from '../packages/widget/src/templates/fields.ts';
import { fromRoot } from '../scripts/lib/paths.ts';

const english: Record<string, string> = {};
for (const file of globSync(fromRoot('packages/widget/src/messages/english/*.ts'))) {
  Object.assign(english, ...Object.values(await import(file)));
}

const languages = globSync('*.ts', { cwd: fromRoot('packages/widget/src/messages/translations') }).map(
  (file) => file.replace('.ts', ''),
);

/** Only a program that breaks the protocol gets these, and its author reads English. */
const forPrograms =
  /^(invalid_(json|request|command|thread_id)|too_deep|unauthenticated|unknown_route|operators_only|(already|not)_claimed)$/;

/** Those of the core and of uploads. A fault that a tool source adds is worded by its kind, if not by its code. */
const gatewayCodes = globSync(
  fromRoot(
    'packages/gateway/src/{core/{{files,identity,models,runs,store,threads,tools}/**/*,http/**/{agents,callers,files,http,threads}},extensions/uploads/*}.ts',
  ),
)
  .filter((file) => !file.endsWith('.test.ts'))
  .flatMap((file) => [
    ...readFileSync(file, 'utf8').matchAll(
      /(?:new Refusal\(\s*\d+,|conflict\(|\bcode(?::| =))\s*'([a-z_]+)'|^ {2}((?:model|store)_\w+): \{$/gm,
    ),
  ])
  .map(([, code, listed]) => code ?? listed)
  .filter((code) => !forPrograms.test(code));

const placeholders = (text: string) => [...new Set(text.match(/\{\w+\}/g))].toSorted();
const form = /\.(zero|one|two|few|many|other)$/;

it('finds the strings and the codes', () => {
  expect(Object.keys(english)).toEqual(expect.arrayContaining(['shell.new', 'plan.done.one', 'audit.step']));
  expect(languages).toEqual(expect.arrayContaining(['ko', 'ja', 'ar', 'de', 'fr', 'es', 'pt', 'zh']));
  expect(gatewayCodes).toEqual(
    expect.arrayContaining(['model_quota', 'stale_run', 'file_type', 'tool_timeout', 'store_full']),
  );
});

describe.each(languages)('%s', async (lang) => {
  const translation = await loadTranslation(lang);
  const forms = new Intl.PluralRules(lang).resolvedOptions().pluralCategories;
  const wanted = Object.entries(english).flatMap(([key, text]) => {
    if (!form.test(key)) return [[key, text]];
    return key.endsWith('.other') ? forms.map((name) => [key.replace(form, `.${name}`), text]) : [];
  });

  it('has every string, in each of its plural forms', () => {
    expect(wanted.map(([key]) => key).filter((key) => !translation[key])).toEqual([]);
  });

  it('has the same placeholders', () => {
    const differing = wanted.filter(([key, text]) => {
      // These forms may spell their number out.
      const needed = (name: string) => name !== '{count}' || !/\.(zero|one|two)$/.test(key);
      const [ours, theirs] = [text, translation[key] ?? text].map((each) =>
        placeholders(each).filter(needed),
      );
      return ours.join() !== theirs.join();
    });
    expect(differing).toEqual([]);
  });

  it('has no string that nothing asks for', () => {
    const keys = new Set(wanted.map(([key]) => key));
    expect(Object.keys(translation).filter((key) => !keys.has(key) && !key.startsWith('error.'))).toEqual([]);
  });

  // These are put together with others' text, whose invisible characters are then spelled out.
  it('has no invisible character where it would show as a code', () => {
    const spelledOut = Object.keys(translation).filter((key) =>
      /^(batch\.|staff\.reason|approval\.(undo|editing)|step\.|undo\.will)/.test(key),
    );
    expect(spelledOut.filter((key) => hasInvisible(translation[key]))).toEqual([]);
  });

  it('words every code of the gateway’s', () => {
    const missing = gatewayCodes.filter(
      (code) => !translation[`error.${code}`] && !translation[`setup.${code}`],
    );
    expect(missing).toEqual([]);
  });

  it('still warns that an outcome is unknown', () => {
    const fault = { kind: 'timeout', code: 'tool_timeout', message: 'English', outcomeUnknown: true };
    expect(createTranslate(lang, {}, translation).fault(fault)).toBe(
      `${translation['error.tool_timeout']} ${translation['error.outcome_unknown']}`,
    );
  });
});

it('picks Arabic’s plural forms, and a region’s digits', async () => {
  const t = createTranslate('ar-EG', {}, await loadTranslation('ar-EG'));
  expect([1, 2, 3, 11].map((count) => t('plan.done', { count }))).toEqual([
    'اكتملت خطوة واحدة',
    'اكتملت خطوتان',
    'اكتملت ٣ خطوات',
    'اكتملت ١١ خطوة',
  ]);
});

it.each([
  ['pt-PT', 'Aprovar'],
  ['de_CH', 'Freigeben'],
  ['zh-CN', '批准'],
  ['zh-Hans-HK', '批准'],
  ['zh-TW', '核准'],
  ['zh_HK', '核准'],
  ['zh-Hant', '核准'],
  ['zh-Hant-CN', '核准'],
])('gives %s the word “%s”', async (lang, word) => {
  expect(createTranslate(lang, {}, await loadTranslation(lang))('approval.approve')).toBe(word);
});
