/**
 * The English strings of what goes wrong. `error.CODE` is for the person at the widget. `setup.CODE` and `slip.*`
 * (a mistake in an attribute) are for whoever set the page up, while visitors get `error.unavailable`.
 */
export const problemMessages = {
  'error.unavailable': 'The assistant is not available right now.',
  'error.sign_in_required': 'Sign in to use this agent, then try again.',
  'error.token_revoked': 'Your access was revoked. Sign in again.',
  'error.token_expired': 'Your sign-in has expired. Sign in again or reload the page.',
  'error.thread_not_found': 'That conversation was deleted or has expired. You can start a new one here.',
  'error.too_large': 'That is too long to send. Shorten it, or send it in parts.',
  'error.rate_limited': 'Too many requests in a short time. Try again in {wait}.',
  'error.budget_spent': 'Today’s usage limit has been reached. Try again tomorrow.',
  'error.no_attachments': 'Files cannot be attached here.',
  'error.not_delivered': 'The page was closed before your message was sent.',
  'error.cancelled': 'This was not sent, because the user, the agent or the conversation changed.',
  'error.src_cut': 'The stream broke off before the run ended.',

  'setup.not_a_gateway': '{gateway} does not answer as an agent-run gateway. Check the “gateway” attribute.',
  'setup.origin_not_allowed':
    'This site is not on the gateway’s list. Ask whoever runs the gateway to add {origin} to “origins” in its config.',
  'setup.agent_missing': 'No agent is named. Add agent="NAME" to the <agent-run> tag.',
  'setup.unknown_agent': 'There is no agent named “{agent}” for this user. Check the “agent” attribute.',
  'setup.agent_unavailable':
    'No agent named “{agent}” is open to visitors. Check the “agent” attribute. An agent for signed-in users needs “token-url” too.',
  'setup.agent_not_allowed':
    'This site may not use “{agent}”. Ask whoever runs the gateway to add it to this site’s “agents”.',
  'setup.known': 'On offer: {list}.',
  'setup.token_invalid':
    'The gateway did not accept the user’s token. Check that the site signs it with the gateway’s secret.',
  'setup.token_url_failed':
    'The address in “token-url” gave no token. It must be reachable, and answer with a “token” field in JSON.',
  'setup.get_token_failed': 'The page’s “getToken” function threw an error or gave no answer.',
  'setup.thread_invalid': 'The “thread” attribute must be 16 to 64 letters, digits, hyphens or underscores.',
  'setup.context_failed':
    'The page’s “context” threw an error, gave no answer, or is not JSON. The message was not sent.',
  'setup.page_context_empty':
    'Nothing on this page matches “page-context”, so the agent cannot read the page. Use a CSS selector such as “main” or “#article”.',
  'setup.read_only': 'This is a recording, so it takes no commands. Remove “src” to talk to an agent.',
  'setup.src_failed': 'The stream at {src} could not be loaded. Check the “src” attribute.',

  'slip.quotes':
    'The value of “{name}” is in curly quotes, so it ends at its first space. Type straight quotes (") around it.',
  'slip.name': 'There is no attribute “{name}”. Write “{meant}”.',
  'slip.choice': '“{name}” cannot be “{value}”. Use one of these: {list}.',
  'slip.lang': '“{value}” is not a language code. Use one such as en, ko, ja or ar in “lang”.',
  'slip.starters': '“starters” is not a valid JSON list. Use straight quotes, or write First|Second.',
  'slip.address': '“privacy-url” must be a web address that starts with https:// or with /.',
};
