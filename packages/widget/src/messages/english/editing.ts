/** The English strings of the plan’s editor and of forms. */
export const editingMessages = {
  'review.step': 'Step {n}',
  'review.up': 'Move step {n} up',
  'review.down': 'Move step {n} down',
  'review.drop': 'Remove step {n}',
  'review.restore': 'Restore step {n}',
  'review.moved': 'Moved to position {n}',
  'review.empty': 'Keep at least one step, or reject the plan.',
  'form.optional': 'optional',
  'form.add': 'Add',
  'form.addTo': 'Add to {name}',
  'form.remove': 'Remove {name}',
  'form.item': '{name} {n}',
  'form.value': 'Value',
  'form.json': 'Enter valid JSON. Text needs double quotes.',
};
