import type { Extension } from '../../core/extension.ts';
import { binaryTypes, endings } from './config.ts';

/** Reads the images, PDFs, text files and tables that users attach. */
export const uploads: Extension = {
  files: {
    types: [...binaryTypes, ...endings],
    read: async (...upload) => (await import('./read.ts')).readUpload(...upload),
  },
};
