/** The English strings of the frame, the composer and a lost connection. */
export const shellMessages = {
  'shell.history': 'History',
  'shell.trail': 'Activity',
  'shell.new': 'New conversation',
  'shell.empty': 'What can I do for you?',
  'shell.emptyHint': 'Ask a question or hand over a task. You see every step as it happens.',
  'shell.tryAgain': 'Try again',
  'shell.dismiss': 'Dismiss',

  'composer.steer': 'Add an instruction…',
  'composer.attach': 'Attach files',
  'composer.privacy': 'Privacy',
  'composer.kept': 'Your message is back in the box.',

  // The rest are in problems.ts, which a browser that has lost the gateway cannot fetch.
  'error.unreachable': 'The assistant cannot be reached. Check your connection and try again.',
  'setup.unreachable':
    'The gateway at {gateway} cannot be reached. Check that it runs, and the “gateway” attribute.',
  'error.load_failed': 'A part of the widget could not be loaded. Check your connection and reload the page.',
  'error.no_valid_rows': 'No row can run.',
  'error.outcome_unknown': 'Its outcome is unknown: check whether it took effect before trying again.',
  'error.unexpected': 'Something went wrong. Try again, or reload the page.',
};
