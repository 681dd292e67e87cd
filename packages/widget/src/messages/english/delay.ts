/** The English strings of a model that keeps a run waiting. */
export const delayMessages = {
  'status.loading': 'Starting the model…',
  'status.rateLimit': 'The model is busy. Retrying in {time}',
  'status.retrying': 'The model did not answer. Retrying in {time}',
};
