/** What the default layout exports from the elements of the shell. */
export const composerParts = 'icon,composer,input,send';
export const threadsParts =
  'icon,error,new,reconnect,threads,thread,thread-current,thread-open,thread-search,thread-rename,thread-title,' +
  'thread-save,thread-delete,thread-confirm,thread-cancel,threads-more';
