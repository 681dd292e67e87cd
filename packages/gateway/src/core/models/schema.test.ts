import { expect, it } from 'vitest';
import { z } from 'zod';
import { portableSchema } from './schema.ts';

it('leaves out the rules that Zod adds and a model knows, and keeps the others', () => {
  const schema = z.object({ day: z.iso.date(), count: z.int(), sku: z.string().regex(/^A-\d+$/) });
  expect(portableSchema(z.toJSONSchema(schema)).properties).toEqual({
    day: { type: 'string', format: 'date' },
    count: { type: 'integer' },
    sku: { type: 'string', pattern: '^A-\\d+$' },
  });
});
