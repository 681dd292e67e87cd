/** The English strings of taking changes back. `restore` puts the old value back, and `compensate` makes up for a change that stays. */
export const undoMessages = {
  'undo.from': 'From',
  'undo.to': 'to',
  'undo.restore.action': 'Undo',
  'undo.restore.going': 'Undoing…',
  'undo.restore.done': 'The change was taken back.',
  'undo.compensate.action': 'Issue a correction',
  'undo.compensate.going': 'Correcting…',
  'undo.compensate.done': 'A correction was issued. The original stays.',
  'undo.failed': 'Not undone: {reason}',
  'undo.again': 'Try again',
  'undo.all': 'Undo all',
  'undo.left': 'Could not be taken back:',
};
