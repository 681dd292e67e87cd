/** What the default layout exports from the composer and the list of threads, beside the parts of a run. */
export const shellParts =
  'composer,input,send,attach,notice,privacy,attachments,attachment,attachment-remove,drop,dismiss,' +
  'new,reconnect,threads,thread,thread-current,thread-open,thread-search,thread-rename,thread-title,' +
  'thread-save,thread-delete,thread-confirm,thread-cancel,threads-more';
