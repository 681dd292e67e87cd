import type { Translate } from '../../../messages/index.ts';
import { sayer, type Say } from '../../../messages/on-demand.ts';
import ar from './ar.ts';
import en from './en.ts';
import ja from './ja.ts';
import ko from './ko.ts';

export type BatchSay = Say<typeof en>;

// They come with this view, so that a page with no batch loads none of them. No string has plural forms.
const catalogues: Record<string, typeof en | undefined> = { ar, ja, ko };

export const batchSayer = (t: Translate): BatchSay => sayer(t, catalogues[t.locale.replace(/-.*/, '')] ?? en);
