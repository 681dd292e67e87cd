import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it, onTestFinished, vi } from 'vitest';
import components from '../command.ts';
import { setUp, tempDatabase } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';

vi.setConfig({ testTimeout: 180_000 });

const cem = fileURLToPath(new URL('cem.js', import.meta.resolve('@custom-elements-manifest/analyzer')));

async function analyzed(files = {}) {
  const folder = dirname(tempDatabase());
  cpSync(new URL('../testing/elements', import.meta.url), join(folder, 'src'), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, 'src', name), text);
  await promisify(execFile)(process.execPath, [cem, 'analyze', '--globs', 'src/*'], { cwd: folder });
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const out = join(folder, 'specs.json');
  async function run(...flags) {
    await components.run(['--manifest', join(folder, 'custom-elements.json'), '--out', out, ...flags]);
    return JSON.parse(readFileSync(out, 'utf8'));
  }
  return { folder, out, run, said: () => printed.mock.calls.join('\n') };
}

const object = (properties, required) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const [string, number, boolean] = ['string', 'number', 'boolean'].map((type) => ({ type }));
const oneOf = (...values) => ({ type: 'string', enum: values });

it("turns an element's types and JSDoc into a spec that a gateway runs", async () => {
  const { run, said } = await analyzed();
  const specs = await run();
  const line = {
    name: { ...string, description: 'What the customer knows it as.' },
    units: number,
    price: {
      anyOf: [
        { type: 'null' },
        object({ amount: number, currency: oneOf('EUR', 'USD') }, ['amount', 'currency']),
      ],
    },
    gift: boolean,
  };
  const days = { type: 'array', prefixItems: [number, number], minItems: 2, maxItems: 2 };
  const properties = {
    order: { ...string, description: "The order's number." },
    lines: { type: 'array', items: object(line, ['units', 'price', 'name']) },
    delivery: {
      anyOf: [
        object({ kind: oneOf('post'), days }, ['kind', 'days']),
        object({ kind: oneOf('pickup'), store: string }, ['kind', 'store']),
      ],
    },
    status: { ...oneOf('open', 'paid'), description: "Default: 'open'" },
    labels: { ...object({}, []), additionalProperties: string },
    compact: { ...boolean, description: 'Default: false' },
  };
  expect(specs).toEqual([
    {
      name: 'order-card',
      description: 'Shows one order, and has the user confirm or cancel it.',
      props: object(properties, ['order', 'lines']),
      reply: { event: 'order-decided', schema: object({ confirmed: boolean, gift: boolean }, ['confirmed']) },
    },
  ]);
  expect(said()).toMatch(/order-card\.placed: Date has no JSON form.*left out/);
  expect(said()).toMatch(/order-card\.category\.children\[\]: Category contains itself/);

  const props = { order: 'A-17', lines: [{ name: 'Mug', units: 2, price: null }] };
  const model = scriptedModel(
    call('show_order_card', { ...props, status: 'lost' }),
    call('show_order_card', props),
  );
  const { questions } = await (await setUp({ model, components: specs })).user.send();
  expect(model.heard()[1]).toContain('status');
  expect(questions.map(({ view }) => view.props)).toEqual([props]);
});

it('reads JSDoc types in JavaScript, and names what it cannot resolve', async () => {
  const { run, out } = await analyzed({
    'stock-level.js': `/** @typedef {{ left: number }} Stock */
      /** Shows stock. */ export class Level extends HTMLElement {
        /** @type {Stock[]} */ stock;
      }
      customElements.define('stock-level', Level);`,
    'broken.ts': `import type { Plan } from 'not-installed';
      /** A plan. */ export class A extends HTMLElement { plan!: Plan }
      export class B extends HTMLElement {}
      customElements.define('plan-card', A); customElements.define('bare-card', B);`,
  });
  await expect(run()).rejects.toThrow(
    /plan-card\.plan: .* not a type that can be found[^]*bare-card: it has no description/,
  );
  await expect(run('--tag', 'nope')).rejects.toThrow(
    /nope: the manifest has no such element\. It has: .*order-card/,
  );
  expect(existsSync(out)).toBe(false);
  const [spec] = await run('--tag', 'stock-level');
  expect(spec.props.properties).toEqual({
    stock: { type: 'array', items: object({ left: number }, ['left']) },
  });
});

it('says so when the sources or the manifest are missing', async () => {
  const { folder, run } = await analyzed();
  rmSync(join(folder, 'src'), { recursive: true });
  await expect(run()).rejects.toThrow(
    /order-card\.lines\[\]: Line is not a type that can be found[^]*--root/,
  );
  writeFileSync(join(folder, 'custom-elements.json'), '{}');
  await expect(run()).rejects.toThrow('is not a custom elements manifest');
  rmSync(join(folder, 'custom-elements.json'));
  await expect(run()).rejects.toThrow('npx cem analyze');
});
