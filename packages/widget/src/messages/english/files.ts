/** The English strings of the files that wait in the composer. */
export const filesMessages = {
  'files.label': 'Attached files',
  'files.drop': 'Drop files to attach them',
  'files.uploading': 'Uploading…',
  'files.attached': '“{name}” is attached.',
  'files.remove': 'Remove “{name}”',
  'files.refused': 'Files cannot be attached here.',
  'files.tooMany.one': '“{name}” was not attached. A message can have one file.',
  'files.tooMany.other': '“{name}” was not attached. A message can have up to {count} files.',
  'files.tooLarge': '“{name}” is {size}. The limit is {limit}.',
  'files.justOver': '“{name}” is just over the limit of {limit}.',
  'files.empty': '“{name}” is empty.',
  'files.interrupted': '{name} was still uploading when the page changed. Attach it again.',
  'files.type': '“{name}” is not a kind of file that can be attached. Use {types}.',
  'files.failed': '“{name}” was not attached. {reason}',
};
