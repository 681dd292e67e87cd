/** The English strings of the frame, the composer, the list of threads and the client's problems. */
export const shellMessages = {
  'shell.heading': 'Assistant',
  'shell.history': 'History',
  'shell.new': 'New conversation',
  'shell.empty': 'What can I do for you?',
  'shell.emptyHint': 'Ask a question or hand over a task. You see every step as it happens.',
  'shell.loading': 'Loading…',
  'shell.tryAgain': 'Try again',
  'shell.dismiss': 'Dismiss',

  'composer.label': 'Message',
  'composer.placeholder': 'Ask anything…',
  'composer.steer': 'Add an instruction…',
  'composer.send': 'Send',
  'composer.kept': 'Your message is back in the box.',

  'threads.new': 'New',
  'threads.search': 'Search',
  'threads.none': 'No conversations yet.',
  'threads.noMatch': 'No conversation matches “{query}”.',
  'threads.untitled': 'Untitled',
  'threads.waiting': 'Waiting for you',
  'threads.working': 'Working',
  'threads.more': 'Show more',
  'threads.rename': 'Rename “{title}”',
  'threads.title': 'Title',
  'threads.save': 'Save',
  'threads.cancel': 'Cancel',
  'threads.delete': 'Delete “{title}”',
  'threads.confirm': 'Delete “{title}”? This cannot be undone.',
  'threads.confirmDelete': 'Delete',

  'error.unreachable':
    'The gateway at {gateway} cannot be reached. Check your connection, and that the gateway is running.',
  'error.not_a_gateway': '{gateway} does not answer as an agent-run gateway. Check the “gateway” attribute.',
  'error.origin_not_allowed':
    'This site may not use the gateway. Its owner can add {origin} to “origins” in the gateway’s config.',
  'error.agent_missing': 'No agent is named. Add agent="NAME" to the <agent-run> tag.',
  'error.unknown_agent': 'There is no agent named “{agent}” for you here. Check the “agent” attribute.',
  'error.agent_unavailable':
    'No agent named “{agent}” is open to visitors. Sign in, or check the “agent” and “token-url” attributes.',
  'error.sign_in_required': 'Sign in to use this agent, then try again.',
  'error.token_expired': 'Your sign-in has expired. Sign in again or reload the page.',
  'error.token_invalid':
    'The gateway did not accept your sign-in. Sign in again, or have the site’s owner check the token’s secret.',
  'error.token_url_failed':
    'Your sign-in could not be checked. The site’s “token-url” must be reachable and answer with a token in JSON.',
  'error.get_token_failed':
    'Your sign-in could not be checked, because the page’s “getToken” gave no answer.',
  'error.thread_not_found': 'That conversation was deleted or has expired. You can start a new one here.',
  'error.thread_invalid': 'The “thread” attribute must be 16 to 64 letters, digits, hyphens or underscores.',
  'error.too_large': 'That is too long to send. Shorten it, or send it in parts.',
  'error.rate_limited': 'Too many requests in a short time. Try again in {wait}.',
  'error.budget_spent': 'Today’s usage limit has been reached. Try again tomorrow.',
  'error.not_delivered': 'The page was closed before your message was sent.',
  'error.cancelled': 'This was not sent, because the user, the agent or the conversation changed.',
  'error.read_only': 'This is a recording, so it takes no commands. Remove “src” to talk to an agent.',
  'error.src_failed': 'The stream at {src} could not be loaded. Check the “src” attribute.',
  'error.src_cut': 'The stream broke off before the run ended.',
  'error.load_failed': 'A part of the widget could not be loaded. Check your connection and reload the page.',
  'error.unexpected': 'Something went wrong. Try again, or reload the page.',
};
