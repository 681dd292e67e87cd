/** The English strings of the elements that show a run. */
export const runMessages = {
  'error.model_error': 'The model could not answer.',
  'error.tool_error': 'The tool failed.',
  'error.timeout': 'It took too long.',
  'error.permission_denied': 'You are not allowed to do this.',
  'error.invalid_input': 'The input was not valid.',
  'error.network': 'The service could not be reached.',
  'error.rate_limit': 'A usage limit was reached. Try again later.',
  'error.loop': 'The agent kept repeating itself.',
  'error.interrupted': 'The work was interrupted.',
};
