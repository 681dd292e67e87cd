import { extractText, getDocumentProxy, getMeta } from 'unpdf';
import { Unreadable, type Extracted } from './types.ts';

export async function fromPdf(bytes: Uint8Array): Promise<Extracted> {
  // PDF.js refuses a Buffer.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw new Unreadable(
      error.name === 'PasswordException' ? 'The PDF has a password.' : 'The PDF is damaged.',
    );
  });
  try {
    const { text: pages } = await extractText(pdf);
    if (!pages.some((text) => text.trim()))
      throw new Unreadable('The PDF has no text that can be read. It may be a scan, or lack its fonts.');
    const { Title = '' } = (await getMeta(pdf)).info;
    return {
      // Programs fill in the name of the file that they converted.
      title: /^untitled|\.\w{3,4}$/i.test(Title) ? '' : Title,
      sections: pages.map((text, index) => ({
        heading: '',
        anchor: `page=${index + 1}`,
        text: text.replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, ''),
      })),
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
