/** The English strings that the loader shows, before the app and any translation have arrived. */
export const firstPaintMessages = {
  'shell.heading': 'Assistant',
  'composer.label': 'Message',
  'composer.send': 'Send',
  'composer.placeholder': 'Ask anything…',
  'composer.notice': 'This is an AI. The conversation is stored.',
  'status.sending': 'Sending…',
};
