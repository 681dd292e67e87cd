// The input of a batch: which file, and where each of the tool's fields comes from.
import { encodings, type BatchRequest } from '@agent-run/protocol';
import { z } from 'zod';
import { digest, isRecord } from '../../core/util/json.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';

export const propertiesOf = ({ schema: { json } }: ReadyTool): Record<string, unknown> =>
  isRecord(json.properties) ? json.properties : {};

export function keyOf({ definition: { batch } }: ReadyTool): string[] | undefined {
  return typeof batch === 'object' ? batch.key : undefined;
}

/** The same for inputs that change the same thing. */
export const identityOf = (tool: ReadyTool, input: Record<string, unknown>): string =>
  digest(keyOf(tool)?.map((name) => input[name]) ?? input);

export function requestSchema(tool: ReadyTool): z.ZodType<BatchRequest> {
  const byField = <Value extends z.ZodType>(value: Value) =>
    z.strictObject(
      Object.fromEntries(Object.keys(propertiesOf(tool)).map((name) => [name, value.optional()])),
    );
  return z
    .strictObject({
      file: z.string().describe('The name of the attached file.'),
      sheet: z.string().optional().describe('The sheet, if the workbook has several.'),
      headerLine: z.int().optional().describe('The line of the header, if the sheet has several tables.'),
      columns: byField(z.string()).describe('For each field, the header of the column that fills it.'),
      constants: byField(z.union([z.string(), z.number(), z.boolean()]))
        .optional()
        .describe('Fields that have one value for every row. Write a list or an object as JSON.'),
      encoding: z.enum(Object.keys(encodings)).optional(),
      decimal: z.enum(['.', ',']).optional().describe('The decimal mark of 1,234.'),
      dates: z.enum(['day-first', 'month-first', 'year-first']).optional().describe('The order of 01/02/25.'),
      percent: z.enum(['points', 'fraction']).optional().describe('Whether 15% runs as 15 or as 0.15.'),
      currency: z.string().optional().describe('The one to run, if a column has several.'),
      repeat: z
        .boolean()
        .optional()
        .describe('Also run the rows that have run before. Only if the user asks for that.'),
    })
    .describe(
      'Set encoding, decimal, dates, percent and currency only if the user has said which. Else the approval asks them.',
    );
}
