/** The English strings of a figure's proof, and of an answer's sources. */
export const proofMessages = {
  'proof.copied': 'Quoted',
  'proof.computed': 'Computed',
  'proof.from': 'from {step}',
  'proof.step': 'step {n}',
  'proof.user': 'from your own words',
  'proof.instructions': 'from the assistant’s instructions',
  'proof.rows': 'Rows: {count}',
  'proof.sources': 'Sources',
};
