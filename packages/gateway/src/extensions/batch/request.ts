// The input of a batch: which file, and where each of the tool's fields comes from.
import { z } from 'zod';
import { isRecord } from '../../core/util/json.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import type { Conventions } from './mapping/cells.ts';

export interface Request extends Conventions {
  file: string;
  sheet?: string;
  columns: Record<string, string | undefined>;
  constants?: Record<string, string | number | boolean | undefined>;
}

export const propertiesOf = ({ schema: { json } }: ReadyTool): Record<string, unknown> =>
  isRecord(json.properties) ? json.properties : {};

export function keyOf({ definition: { batch } }: ReadyTool): string[] | undefined {
  return typeof batch === 'object' ? batch.key : undefined;
}

export function requestSchema(tool: ReadyTool): z.ZodType<Request> {
  const byField = <Value extends z.ZodType>(value: Value) =>
    z.strictObject(
      Object.fromEntries(Object.keys(propertiesOf(tool)).map((name) => [name, value.optional()])),
    );
  return z.strictObject({
    file: z.string().describe('The name of the attached file.'),
    sheet: z.string().optional().describe('The sheet, if the workbook has several.'),
    columns: byField(z.string()).describe('For each field, the header of the column that fills it.'),
    constants: byField(z.union([z.string(), z.number(), z.boolean()]))
      .optional()
      .describe('Fields that have one value for every row. Write a list or an object as JSON.'),
    decimal: z
      .enum(['.', ','])
      .optional()
      .describe('The decimal mark of numbers like 1,234. Only if the user has said which it is.'),
    dates: z
      .enum(['day-first', 'month-first'])
      .optional()
      .describe('The order of dates like 01/02/2025. Only if the user has said which it is.'),
  });
}
