/** The English strings of a comment on an answer. */
export const feedbackMessages = {
  'feedback.comment': 'Add a comment (optional)',
  'feedback.send': 'Send',
  'feedback.thanks': 'Thank you for the feedback.',
};
