/** The English strings of a run that did not end with a whole answer. */
export const endingMessages = {
  'answer.stopped': 'Stopped.',
  'answer.rejected': 'The plan was rejected.',
  'answer.incomplete': 'The answer is incomplete.',
  'answer.outdated': 'This answer is out of date.',
  'answer.unread': 'Left out, because the model could not read it: {names}',
  'cut.rounds': 'Cut short: the agent used all its rounds.',
  'cut.loop': 'Cut short: the agent kept repeating itself.',
  'cut.length': 'Cut short: the answer reached its length limit.',
};
