import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

/** What Excel writes in the languages that the widget speaks. With more to choose from, short files are misread. */
const includeEncodings = 'ascii utf-8 utf-16 utf-16-le utf-16-be cp1252 cp949 cp932 cp1256'.split(' ');

export interface Decoded {
  text: string;
  encoding: string;
}

/**
 * The detector names no encoding for what starts like a binary format, as a header "BMI" does. Node's own decoder is
 * not used, since it lacks a part of CP949.
 */
export function decodeText(bytes: Uint8Array, chosen?: string): Decoded {
  const encoding =
    chosen ?? chardet.detect(bytes, { includeEncodings, maxBytes: bytes.length || 1 }).encoding ?? 'utf-8';
  return { text: iconv.decode(bytes, encoding), encoding };
}

/** ASCII and Unicode prove themselves, unless some bytes did not fit. */
export const isGuess = ({ text, encoding }: Decoded): boolean =>
  !/^(ascii|utf)/i.test(encoding) || text.includes('\ufffd');
