/** The English strings of the form that leaves a question for a person. */
export const handoverMessages = {
  'handover.lead': 'A person will reply by email or phone, not in this chat.',
  'handover.question': 'Your question',
  'handover.contact': 'Email or phone',
  'handover.contactInvalid': 'Enter one email address or phone number.',
  'handover.conversation': 'Also send this conversation',
  'handover.transcript': 'See what that includes',
  'handover.you': 'You',
  'handover.assistant': 'Assistant',
  'handover.sent': 'Sent to the team',
  'handover.replyTo': 'The reply will go to',
  'handover.send': 'Send message',
};
