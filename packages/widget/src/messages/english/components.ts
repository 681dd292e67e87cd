/** The English strings of tables, charts and the other components. */
export const componentMessages = {
  'component.pending': 'Being prepared',
  'component.fallback': 'This could not be drawn, so its data is shown.',
  'component.reply': 'Your reply',
  'component.unanswered': 'Not answered',
  'table.download': 'Download as CSV',
  'table.range': '{from}–{to} of {total}',
  'table.previous': 'Previous rows',
  'table.next': 'Next rows',
  'table.empty': 'No rows',
  'table.cut': 'Only the first {shown} of {total} rows are here.',
  'chart.label': 'Chart',
  'chart.data': 'Data',
};
