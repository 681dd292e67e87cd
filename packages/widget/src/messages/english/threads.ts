/** The English strings of the list of threads. */
export const threadsMessages = {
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
};
