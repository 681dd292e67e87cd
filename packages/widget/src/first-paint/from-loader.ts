// `index.ts` as the built app gets it. The loader may be a classic script, which cannot be imported, and a second
// copy would add 1.2 kB gzipped to the first answer. The loader has always run before the app.
import type { firstPaint } from './index.ts';

const element = customElements.get('agent-run') as unknown as { firstPaint: typeof firstPaint };

export const {
  belongsToIme,
  createField,
  quietKeys,
  fieldStyles,
  firstStyles,
  directionOf,
  noticeOf,
  translationOf,
} = element.firstPaint;
