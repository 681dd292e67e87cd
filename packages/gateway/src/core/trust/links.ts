// An answer's links, and the pages that its citations lead to.
import type { Mark, Page } from '@agent-run/protocol';
import { head, isRecord } from '../util/json.ts';
import type { Work } from '../util/slices.ts';
import type { Placed } from './formulas/present.ts';
import { mayBePacked, unpacked } from './results/shapes.ts';
import { CITATION, sentencesOf } from './text/sentences.ts';
import { wordsOf } from './text/words.ts';
import type { Evidence } from './types.ts';

const WEB = String.raw`(?:https?:\/\/|\bwww\.)(?:[^\s<>"\x60\\()[\]|*\u3000-\u303f\uff00-\uffef،]|\([^\s()]{0,200}\))+`;
const MAIL = String.raw`(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[a-z]{2,24}\b`;
const ADDRESS = new RegExp(`${WEB}|${MAIL}`, 'gi');
/** The browser follows the whole target of a Markdown link, whatever characters it has. */
const TARGET = String.raw`(?<=\]\(\s?<?|^ {0,3}\[[^\]\n]{1,200}\]: {0,3}<?)(?:https?:|\/\/|mailto:|tel:)(?:[^\s<>()]|\([^\s()]{0,200}\))+`;
const LINK = new RegExp(`(${TARGET})|${WEB}|${MAIL}`, 'gim');
const PHONE = /\d(?:[ ().-]{0,2}\d){3,14}/g;
const PUNCTUATION = /[.,;:!?'_~؟]{1,8}$/;
const MOST_PAGES = 200;

/** The same for each way of writing one address. A fragment leads to the same page, unless it is an app's route. */
function canonical(address: string): string {
  // A number is written with its country's code or without.
  if (/^tel:/i.test(address)) return `tel:${address.replace(/\D/g, '').slice(-8)}`;
  const written = address.replace(PUNCTUATION, '').replaceAll('&amp;', '&');
  const url = URL.parse(written.replace(/^(?:\/\/|(?=www\.))/i, 'https://'));
  if (!url || url.protocol === 'mailto:') return (url?.pathname ?? written).toLowerCase();
  const route = /^#[/!]/.test(url.hash) ? url.hash : '';
  return `${url.username}@${url.host}${url.pathname.replace(/\/$/, '')}${url.search}${route}`;
}

/** Korean and Japanese go on after an address with no space. */
const readings = (address: string): string[] => [address, address.replace(/[^!-~].*/, '')].map(canonical);

function* eachValue(value: unknown, visit: (value: unknown) => void, depth = 64): Work {
  yield visit(value);
  if (typeof value !== 'object' || !value || depth === 0) return;
  for (const inner of Object.values(value))
    if (typeof inner !== 'number') yield* eachValue(inner, visit, depth - 1);
}

/** Each absolute link of `text`, and whether it stands in a result, the instructions or the user's words. */
export function* proveLinks(
  text: string,
  evidence: Evidence,
): Work<(Mark & { address: string; proven: boolean })[]> {
  const links = [...text.matchAll(LINK)];
  if (links.length === 0) return [];
  const hasPhone = links.some(([address]) => /^tel:/i.test(address));
  function* addressesIn(value: unknown): Work<Set<string>> {
    const found = new Set<string>();
    yield* eachValue(value, (each) => {
      if (typeof each !== 'string') return;
      for (const [address] of each.replaceAll('\\/', '/').matchAll(ADDRESS))
        readings(address).forEach((reading) => found.add(reading));
      if (/^https?:\S+$/i.test(each)) found.add(canonical(each));
      if (hasPhone) for (const [number] of each.matchAll(PHONE)) found.add(canonical(`tel:${number}`));
    });
    return found;
  }
  const known = yield* addressesIn([evidence.userWords, evidence.instructions]);
  for (const { input, output } of evidence.sources.filter(({ succeeded }) => succeeded)) {
    const echoed = yield* addressesIn(input);
    for (const address of yield* addressesIn(output)) if (!echoed.has(address)) known.add(address);
  }
  return links.map(({ 0: written, 1: target, index }) => {
    // The mark goes on what the reader sees, which is the link's text.
    const label = /\[[^[\]\n]*\]\(<?$/.exec(text.slice(Math.max(0, index - 300), index))?.[0] ?? '';
    const address = target ?? written.replace(PUNCTUATION, '');
    const proven = (target ? [canonical(address)] : readings(address)).some((reading) => known.has(reading));
    return { start: index - label.length, end: index + address.length, address, proven };
  });
}

/** The pages behind the citations. Of a result with several, each citing sentence gets the one with most of its words. */
export function* pagesOf(text: string, { sources }: Evidence, formulas: Placed[]): Work<Page[]> {
  const listed = new Set<Page>();
  const sentences = [...sentencesOf(text)];
  for (const { cite, succeeded, shown, output, outline, picked } of sources) {
    const citing = sentences.filter(({ cites }) => cites.includes(cite)).slice(0, MOST_PAGES);
    if (citing.length === 0 || !succeeded || output === null || (shown !== 'all' && shown !== 'picked'))
      continue;
    const fetched = formulas.flatMap(
      ({ computed }) => (computed?.read.at(-1)?.cite === cite && computed.list) || [],
    );
    const visible = shown === 'all' ? (outline ? [fetched, outline] : output) : picked;
    const records: { page: Page; record: object }[] = [];
    yield* eachValue(mayBePacked(visible) ? yield* unpacked(visible) : visible, (record) => {
      if (!isRecord(record) || records.length === MOST_PAGES) return;
      const [title, url] = [record.title ?? record.name, record.url ?? record.href ?? record.link];
      if (
        typeof title === 'string' &&
        title &&
        typeof url === 'string' &&
        /^https?:\/\/\S{1,2000}$/i.test(url) &&
        URL.canParse(url)
      )
        records.push({ page: { cite, title: head(title, 200), url, at: [] }, record });
    });
    const pages: { page: Page; words: Set<string> }[] = [];
    for (const { page, record } of records)
      yield void pages.push({
        page,
        words: new Set(wordsOf(JSON.stringify(Object.values(record)).slice(0, 8000)).map(({ word }) => word)),
      });
    for (const { start, end, context } of pages.length > 0 ? citing : []) {
      const said = wordsOf(`${text.slice(start, end)} ${context}`);
      const scores = pages.map(({ words }) => said.filter(({ word }) => words.has(word)).length);
      const { page } = pages[scores.indexOf(Math.max(...scores))]!;
      for (const { index, 1: number } of text.slice(start, end).matchAll(CITATION))
        if (Number(number) === cite) page.at.push(start + index);
      yield void listed.add(page);
    }
  }
  return [...listed];
}
