/** The English strings of questions, and of messages sent during a run. */
export const exchangeMessages = {
  'message.queued': 'Queued',
  'message.delivered': 'Delivered',
  'message.withdraw': 'Unsend',
  'message.notLast': 'The conversation has moved on, so this goes as a new message.',
  'message.changesStay': 'The changes already made will stay.',
  'question.heading': 'Question',
  'question.send': 'Reply',
  'message.files': 'Attachments',
};
