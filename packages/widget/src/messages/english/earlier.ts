/** The English string of the button that loads earlier runs. */
export const earlierMessages = {
  'conversation.earlier': 'Show earlier messages',
};
