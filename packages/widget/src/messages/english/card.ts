/** The English strings of an open step. */
export const cardMessages = {
  'step.input': 'Input',
  'step.editedInput': 'Input, edited before approval',
  'step.output': 'Result',
  'step.tool': 'Tool',
  'data.more': 'Show more',
  'data.rows.one': 'Table, {count} row',
  'data.rows.other': 'Table, {count} rows',
  'data.binary': 'Encoded data, {count} characters',
  'step.cut': 'Only the start of the result is shown.',
};
