import type { Product, Team } from '../shop/catalog.ts';
import { rounded, signed } from '../shop/numbers.ts';
import type { Refunded } from '../tools/refund.ts';
import { messageChars, type PriceChanged } from '../tools/writes.ts';
import type { Draft, Inquiry } from './job.ts';
import { lookUp, scopeOf } from './lookups.ts';
import type { PriceOrder } from './reading/prices.ts';
import type { RefundOrder } from './reading/refunds.ts';
import type { Situation } from './situation.ts';
import { isDue, settle, type Step, type Work } from './step.ts';
import { draftName, draftText } from './writing/drafts.ts';
import { literal, plainText, worked } from './writing/markdown.ts';
import { missingWrite } from './writing/shortfalls.ts';
import { voiceOf, type Voice } from './voice.ts';

/** `tell` words a write that succeeded, from its output and the input that really ran. */
function write<Output, Input = unknown>(
  step: Step,
  voice: Voice,
  tell: (output: Output, ran: Input) => string,
  reads: Step[] = [],
): Work {
  const { outcome } = step;
  const steps = [...reads, step];
  if (outcome?.state !== 'done') return { steps, gist: [], blocks: [missingWrite(step, voice)] };
  const sentence = tell(outcome.output as Output, (outcome.ran ?? step.input) as Input);
  return { steps, gist: [sentence], blocks: [sentence + outcome.cite] };
}

function currentStock(situation: Situation, product: Product) {
  const { steps, evidence } = lookUp(situation, { topic: 'prices' });
  return {
    reads: steps,
    row: evidence.inventory?.products.find((row) => row.product === product),
    cite: evidence.inventory?.cite,
  };
}

export function changePrice(situation: Situation, { candidates, amount, direction }: PriceOrder): Work {
  const voice = voiceOf(situation.job.language);
  const { say, money } = voice;
  const [product, { kind, value }] = [candidates[0]!, amount!];
  const { reads, row } = currentStock(situation, product);
  const moved = (from: number): number =>
    rounded(from + (direction === 'down' ? -1 : 1) * (kind === 'by' ? value : (from * value) / 100), 2);
  const price = kind === 'to' ? value : row && moved(row.price);
  const step = settle(situation, {
    tool: 'set_price',
    description: say(`Change the price of ${product}`, `${product} 가격 변경`),
    input: price === undefined ? undefined : { product, price },
  });
  // A price that the model chose is proven only by its working.
  const newPrice = (before: number, change: number, after: number): string =>
    kind === 'to'
      ? money(after)
      : money(after).replace(/[\d,.]+/, (digits) =>
          worked(`${before} ${change < 0 ? '-' : '+'} ${Math.abs(change)}`, digits),
        );
  const tell = ({ product: changed, change, before, after }: PriceChanged): string =>
    before === after
      ? say(
          `The price of ${changed} was already ${money(before)}.`,
          `${changed} 가격은 이미 ${money(before)}입니다.`,
        )
      : say(
          `The price of ${changed} changed from ${money(before)} to **${newPrice(before, change, after)}** (${signed(change, money)}).`,
          `${changed} 가격을 ${money(before)}에서 **${newPrice(before, change, after)}**로 바꿨습니다(${signed(change, money)}).`,
        );
  return write(step, voice, tell, kind === 'to' ? [] : reads);
}

export function refundOrder(situation: Situation, input: RefundOrder): Work {
  const voice = voiceOf(situation.job.language);
  const { say, money } = voice;
  const description = say(`Refund order #${input.order}`, `주문 #${input.order} 환불`);
  const step = settle(
    situation,
    { tool: 'refund_order', description, input },
    { amount: undefined, ...input },
  );
  return write(step, voice, ({ order, refunded }: Refunded) =>
    say(
      `The finance team agreed, and **${money(refunded)}** of order #${order} was refunded.`,
      `재무팀이 승인하여 주문 #${order}의 **${money(refunded)}**를 환불했습니다.`,
    ),
  );
}

export function saveDraft(situation: Situation, draft: Draft): Work {
  const voice = voiceOf(situation.job.language);
  const { say } = voice;
  const product = draft.candidates[0]!;
  const { reads, row, cite } = currentStock(situation, product);
  const title = `${draftName(draft.kind, voice)}: ${product}`;
  const text = row && draftText(draft, row, voice);
  const step = settle(situation, {
    tool: 'draft_content',
    description: say(`Save a draft for ${product}`, `${product} 초안 저장`),
    input: text ? { kind: draft.kind, title, text } : undefined,
  });
  const tell = (): string =>
    say(
      `The draft for ${product} is saved on the Reports page.`,
      `${product} 초안을 Reports 페이지에 저장했습니다.`,
    );
  const work = write(step, voice, tell, reads);
  const quote = text
    ?.replace(/\d(?:달러[^.]*|[^.\d]*)\.(?!\d)/, (priced) => priced + cite)
    .replaceAll(/^/gm, '> ');
  return { ...work, blocks: [quote ?? '', ...work.blocks] };
}

function titleOf(situation: Situation, inquiry: Inquiry): string {
  const voice = voiceOf(situation.job.language);
  const { say } = voice;
  const scope = scopeOf(inquiry, situation.today);
  const subjects: Partial<Record<Inquiry['topic'], string>> = {
    stock: say('Stock', '재고'),
    prices: say('Prices', '가격'),
    campaigns: say('Campaigns', '캠페인'),
  };
  const subject = subjects[inquiry.topic] ?? say('Sales', '매출');
  return [subject, scope.product, scope.channel, voice.period(scope)].filter(Boolean).join(', ');
}

/** What came before has run its course, and has something to show. */
const hasResults = (before: Work[]): boolean =>
  !before.some(({ steps }) => steps.some(isDue)) && before.some(({ gist }) => gist.length > 0);

export function saveReport(situation: Situation, inquiry: Inquiry, lookups: Work[]): Work {
  const voice = voiceOf(situation.job.language);
  const { say } = voice;
  const scope = scopeOf({ ...inquiry, topic: inquiry.topic === 'stock' ? 'stock' : 'why' }, situation.today);
  const input = hasResults(lookups) ? { title: titleOf(situation, inquiry), ...scope } : undefined;
  const step = settle(
    situation,
    { tool: 'generate_report', description: say('Save the report', '보고서 저장'), input },
    scope,
  );
  return write(step, voice, () =>
    say('The full report is on the Reports page.', '전체 보고서는 Reports 페이지에 있습니다.'),
  );
}

export function notifyTeam(situation: Situation, to: Team, before: Work[]): Work {
  const { job } = situation;
  const voice = voiceOf(job.language);
  const { say, team } = voice;
  const [inquiry] = job.inquiries;
  const dictated = job.notice?.text;
  const other = job.refund ? say('Refund', '환불') : say('New draft', '새 초안');
  const otherwise = job.prices.length > 0 ? say('Price change', '가격 변경') : other;
  const subject = dictated
    ? say('Note from the back office', '백오피스 알림')
    : inquiry
      ? titleOf(situation, inquiry)
      : otherwise;
  const sentences = before.flatMap(({ gist }) => gist);
  if (before.some(({ steps }) => steps.some(({ outcome }) => outcome?.state === 'failed'))) {
    sentences.push(
      say('Some data was missing when this was written.', '작성 시점에 일부 자료가 빠져 있었습니다.'),
    );
  }
  const message = (dictated ?? plainText(sentences.join(' '))).slice(0, messageChars);
  const step = settle(
    situation,
    {
      tool: 'send_notification',
      description: say(`Notify ${team(to)}`, `${team(to)}에 알림 보내기`),
      input: before.length === 0 || hasResults(before) ? { to, subject, message } : undefined,
    },
    { to },
  );
  return write(step, voice, ({ sent_to }: { sent_to: Team }, ran: { subject: string }) =>
    say(
      `I sent “${literal(ran.subject)}” to ${team(sent_to)}.`,
      `${team(sent_to)}에 “${literal(ran.subject)}” 알림을 보냈습니다.`,
    ),
  );
}
