import type { AttachmentRules } from '@agent-run/protocol';
import { isAccepted } from './file-rules.ts';

/** Models scale a larger picture down themselves, so more pixels would only cost the upload. */
const longestSide = 2048;
const smallEnough = 1_000_000;

/** A still picture, which may come out as something that the agent takes. */
function isPhoto({ type }: File, rules: AttachmentRules): boolean {
  return (
    /^image\/(jpeg|png|webp|avif|heic|heif|bmp)$/.test(type) &&
    isAccepted({ name: '.jpg', type: 'image/jpeg' }, rules)
  );
}

/** A large photo as a smaller JPEG. Any other file, and one that the browser cannot read, stays as it is. */
export async function shrink(file: File, rules: AttachmentRules): Promise<File> {
  const fits = isAccepted(file, rules) && file.size <= rules.maxBytes;
  if (!isPhoto(file, rules) || (fits && file.size <= smallEnough)) return file;
  // It turns the picture as its camera noted.
  const picture = await createImageBitmap(file).catch(() => undefined);
  if (!picture) return file;
  const scale = Math.min(1, longestSide / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pen = canvas.getContext('2d');
  if (!pen) return file;
  // A JPEG would show what is transparent as black.
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  const jpeg = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, 'image/jpeg', 0.85));
  if (!jpeg || (fits && jpeg.size >= file.size)) return file;
  const name = file.type === jpeg.type ? file.name : `${file.name.replace(/\.\w+$/, '')}.jpg`;
  return new File([jpeg], name, { type: jpeg.type });
}
