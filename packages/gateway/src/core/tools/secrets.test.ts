import { expect, it } from 'vitest';
import { ToolError } from '../../index.ts';
import { readTool, setUp, spyTool } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { mask, maskSecrets } from './secrets.ts';

const masked = (value, tool = {}) => JSON.parse(maskSecrets(JSON.stringify(value), tool));
const random = 'Zx81'.repeat(10);
const account = { name: 'Ann', password_hash: 'hunter2-hash', apiKey: 'hunter2-key' };

it('keeps secrets from the browser and the model, and gives them to the undo', async () => {
  let undone;
  const model = scriptedModel([call('find'), call('card'), call('fail'), call('save')], 'Done.');
  const tools = {
    find: readTool({ run: () => [account] }),
    card: readTool({ run: () => account, show: (output) => ({ ...output, picked: true }) }),
    fail: readTool({ run: () => Promise.reject(new ToolError('Cannot open postgres://app:hunter2@db/app')) }),
    save: spyTool({
      preview: () => account,
      run: () => account,
      undo: { kind: 'restore', run: ({ output }) => (undone = output) },
    }),
  };
  const { user } = await setUp({ model, tools });
  await user.send();
  const run = await user.approve();
  expect(run.steps[0].output).toEqual([{ name: 'Ann', password_hash: mask, apiKey: mask }]);
  await user.do({ type: 'undo' });
  expect(JSON.stringify([await user.lines(), model.requests])).not.toContain('hunter2');
  expect(undone).toEqual(account);
});

it('reveals what the tool names, or all', async () => {
  const tools = {
    some: readTool({ run: () => account, reveal: ['apiKey'] }),
    all: readTool({ run: () => account, reveal: true }),
  };
  const { user } = await setUp({ model: scriptedModel([call('some'), call('all')], 'Done.'), tools });
  expect((await user.send()).steps.map(({ output }) => output)).toEqual([
    { ...account, password_hash: mask },
    account,
  ]);
});

it('never writes the mask over a real value', async () => {
  const save = spyTool({ approval: 'never' });
  const model = scriptedModel(call('save', { file: `PORT=1\nAPI_KEY=${mask}` }), 'I cannot.');
  await (await setUp({ model, tools: { save } })).user.send();
  expect([save.inputs, model.heard()[1]]).toEqual([[], expect.stringContaining('masked secret')]);
});

it.each(
  `password passwordHash PasswordHash hashed_password encrypted_password password_digest user_pass client_secret
  api_key APIKey X-Api-Key OPENAI_API_KEY aws_secret_access_key privateKey accessToken refresh_token
  reset_password_token remember_token totp_secret Set-Cookie cvv recovery_codes`.split(/\s+/),
)('masks the field %s', (name) => {
  expect(masked({ rows: [{ [name]: 'x' }, { [name]: 12_345_678_901 }, { [name]: ['x'] }] }).rows).toEqual([
    { [name]: mask },
    { [name]: mask },
    { [name]: [mask] },
  ]);
});

it.each([
  [{ token: random }, { token: mask }],
  [
    { cvv: 123, password: 123_456, newPassword: '1234', backup_codes: ['12345678', 87_654_321] },
    { cvv: mask, password: mask, newPassword: mask, backup_codes: [mask, mask] },
  ],
  ['password: 123456', `password: ${mask}`],
  [
    { name: 'DB_PASSWORD', value: 'x' },
    { name: 'DB_PASSWORD', value: mask },
  ],
  [{ password: { hash: 'x', cost: 12 } }, { password: { hash: mask, cost: 12 } }],
  [
    { columns: ['id', 'api_key'], rows: [[1, 'x']] },
    { columns: ['id', 'api_key'], rows: [[1, mask]] },
  ],
  ['PORT=80\nAPI_KEY=abc\n', `PORT=80\nAPI_KEY=${mask}\n`],
  ['Got {"password": "a b", "id": 1}', `Got {"password": "${mask}", "id": 1}`],
  ['password: hunter2', `password: ${mask}`],
  ['https://a.example/?page=2&access_token=abc&q=1', `https://a.example/?page=2&access_token=${mask}&q=1`],
  ['redis://:pw@cache:6379', `redis://:${mask}@cache:6379`],
  [`Authorization: Bearer ${random}`, `Authorization: Bearer ${mask}`],
  [`1,ann,$2b$12$${random}\n2,bob`, `1,ann,${mask}\n2,bob`],
  ...['sk-proj-', 'sk_live_', 'ghp_', 'xoxb-'].map((start) => [`Use ${start}${random}.`, `Use ${mask}.`]),
  [`-----BEGIN ${'RSA PRIVATE'} KEY-----\n${random}\n-----END RSA PRIVATE KEY-----\nok`, `${mask}\nok`],
])('masks %j', (given, expected) => expect(masked(given)).toEqual(expected));

it.each([
  { has_password: true, password: null, api_key: '', password_changed_at: '2026-01-02', api_key_id: 'k1' },
  { next_page_token: random, pageToken: random, token: 'ETH', input_tokens: 12, tokens: 3 },
  { key: 'PROJ-1', public_key: random, idempotency_key: random, hash: random, secretary: 'Bo', pass: 'Gold' },
  { authorization: 'A-17', cookie: 'Oatmeal', credentials: 'MD', boarding_pass: '12A', monkey: 'x' },
  'Forgot your password: click here. It costs $2$ or $5. See https://a.example:8080/a@b and ann@a.example',
  'https://shop.example/sk-ii-facial-treatment-essence-230ml-limited-edition',
  'const password = readPassword();',
  { has_password: 1, must_change_password: 0, is_secret: 'no', requires_api_key: 'true', cvc: 'required' },
  { api_keys: 3, secrets: '12', failed_passwords: 140, session_tokens: 48_213, session_key: 9158 },
  { 'Forgot password': 1204, brands: [{ name: "Victoria's Secret", value: 1299.5 }] },
  "Reset password: 120 tickets. Password: 8 characters or more. Victoria's Secret: $1,299.50",
  'http://localhost:3000?email=ann@a.example\nhttps://a.example:8443,bo@a.example',
])('leaves %j', (given) => expect(masked(given)).toEqual(given));
