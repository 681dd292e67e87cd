import { monthsFrom, periodBefore, type Day } from '../shop/calendar.ts';
import type { DraftKind, Product } from '../shop/catalog.ts';
import type { Notice } from './reading/notice.ts';
import type { PriceOrder } from './reading/prices.ts';
import { read, type Focus, type Language, type Reading, type Topic } from './reading/read.ts';
import type { RefundOrder } from './reading/refunds.ts';
import { cues } from './reading/vocabulary.ts';

export interface Inquiry extends Focus {
  topic: Topic;
  premise?: 'up' | 'down';
}

export interface Draft {
  kind: DraftKind;
  candidates: Product[];
  percentOff?: number;
}

/** All that the user wants of one run, as their messages so far have shaped it. */
export interface Job {
  language: Language;
  inquiries: Inquiry[];
  prices: PriceOrder[];
  refund?: RefundOrder;
  draft?: Draft;
  report?: boolean;
  notice?: Notice;
  /** The price in the last form was none that the shop takes. */
  priceRefused?: boolean;
  /** What the answer must own up to. */
  unknownProduct?: string;
  unsupported?: boolean;
  misread?: boolean;
  notUnderstood?: boolean;
  cancelled?: boolean;
}

export const noJob: Job = { language: 'en', inquiries: [], prices: [] };

/** A notice that has neither words of its own nor any work to tell of. */
export const lacksMessage = (job: Job): boolean =>
  !!job.notice &&
  !job.notice.text &&
  job.inquiries.length + job.prices.length === 0 &&
  !job.draft &&
  !job.refund;

export const isUnclear = ({ candidates, amount, direction }: PriceOrder): boolean =>
  candidates.length !== 1 || !amount || (amount.kind !== 'to' && !direction);

const bringsWork = ({ topics, prices, draft, refund }: Reading): boolean =>
  topics.length + prices.length > 0 || !!draft || !!refund;
const hasFocus = ({ focus, stepsBack }: Reading): boolean => Object.keys(focus).length > 0 || stepsBack;

function refocus(inquiry: Inquiry, { focus, stepsBack }: Reading, today: Day): Inquiry {
  const period = stepsBack ? periodBefore(inquiry.period ?? monthsFrom(today, -1)) : focus.period;
  // A claim or a comparison that was made of one period says nothing of another.
  return { ...inquiry, ...(period && { period, against: undefined, premise: undefined }), ...focus };
}

/** Puts a product or an amount that came on its own into the order that it is meant for. */
function correctPrices(
  orders: PriceOrder[],
  { focus: { products }, amount, premise }: Reading,
): PriceOrder[] {
  const meant =
    orders.find(({ candidates }) => candidates.some((each) => products?.includes(each))) ??
    orders.find(isUnclear) ??
    (products && orders.at(-1));
  return orders.map((order) =>
    meant && order !== meant
      ? order
      : {
          candidates: products ?? order.candidates,
          amount: amount ?? order.amount,
          direction: premise ?? order.direction,
        },
  );
}

function withWork(job: Job, reading: Reading, today: Day, earlier?: Inquiry): Job {
  const { topics, focus, premise, prices, draft, amount } = reading;
  const inherited = reading.manner.followUp ? earlier : undefined;
  const inquiries = topics.map((topic) => ({ ...refocus({ ...inherited, topic }, reading, today), premise }));
  const replaced = ({ candidates }: PriceOrder): boolean =>
    prices.some((order) => order.candidates.some((each) => candidates.includes(each)));
  return {
    ...job,
    inquiries: [...job.inquiries, ...inquiries],
    prices: [...job.prices.filter((order) => !replaced(order)), ...prices],
    refund: reading.refund ?? job.refund,
    draft: draft
      ? {
          kind: draft,
          candidates: focus.products ?? inherited?.products ?? [],
          percentOff: amount?.kind === 'percent' ? amount.value : undefined,
        }
      : job.draft,
  };
}

function withCorrection(job: Job, reading: Reading, today: Day): Job {
  const { products } = reading.focus;
  if (job.prices.length > 0 && (products || reading.amount)) {
    return { ...job, prices: correctPrices(job.prices, reading) };
  }
  if (job.draft && (products || reading.amount)) {
    const { candidates, percentOff } = job.draft;
    const draft = { candidates: products ?? candidates, percentOff: reading.amount?.value ?? percentOff };
    return { ...job, draft: { ...job.draft, ...draft } };
  }
  const opens = job.inquiries.length === 0 && job.prices.length === 0 && hasFocus(reading);
  const inquiries: Inquiry[] = opens ? [{ topic: 'sales', premise: reading.premise }] : job.inquiries;
  return { ...job, inquiries: inquiries.map((inquiry) => refocus(inquiry, reading, today)) };
}

function withDelivery(job: Job, reading: Reading): Job {
  const { notice: asked, report = job.report } = reading;
  let { notice, inquiries } = job;
  if (asked === false) notice = undefined;
  else if (asked) {
    const kept = asked.teams.length === 0 || reading.manner.also ? (notice?.teams ?? []) : [];
    const teams = [...new Set([...kept, ...asked.teams])];
    notice = { teams: teams.length > 0 ? teams : ['sales'], text: asked.text ?? notice?.text };
  }
  if (report) {
    // A report on sales explains them too.
    const subjects = inquiries.length > 0 ? inquiries : [{ topic: 'why' as const }];
    inquiries = subjects.map((each) => (each.topic === 'sales' ? { ...each, topic: 'why' } : each));
  }
  const { language = job.language, unknownProduct = job.unknownProduct } = reading;
  return { ...job, language, unknownProduct, inquiries, report, notice };
}

/** A message that starts a run. It may lean on the run before, whose writes it never repeats by itself. */
export function startJob(earlier: Job, message: string, today: Day): Job {
  const reading = read(message, today);
  const job: Job = { ...noJob, language: reading.language ?? earlier.language };
  if (reading.unsupported && !reading.notice) return { ...job, unsupported: true };
  if (bringsWork(reading))
    return withDelivery(withWork(job, reading, today, earlier.inquiries.at(-1)), reading);

  const { notice, report, focus, amount } = reading;
  if (reading.stray && !notice && !report)
    return { ...job, notUnderstood: true, unknownProduct: reading.unknownProduct };
  if (notice && notice.text) return withDelivery(job, reading);
  if (notice || report) {
    const refersBack = !/\b(?:an?|new) (?:message|notification|note)\b|메시지/i.test(message);
    const sameWords = refersBack && earlier.notice?.text;
    if (notice && sameWords) return withDelivery(job, { ...reading, notice: { ...notice, text: sameWords } });
    const inherits = refersBack && (reading.manner.followUp || !hasFocus(reading));
    job.inquiries = inherits ? earlier.inquiries : [];
  } else if (amount || (focus.products && !focus.period && reading.manner.followUp)) {
    Object.assign(job, { prices: earlier.prices.slice(-1), draft: earlier.draft });
    if (!amount) job.inquiries = earlier.inquiries;
  } else if (hasFocus(reading)) job.inquiries = earlier.inquiries;
  return withDelivery(withCorrection(job, reading, today), reading);
}

/** A message that arrives while the run is going. */
export function steerJob(job: Job, message: string, today: Day): Job {
  const reading = read(message, today);
  const delivers = reading.notice !== undefined || reading.report !== undefined;
  if (reading.manner.cancel && !delivers && !bringsWork(reading)) {
    const { products } = reading.focus;
    const others = job.prices.filter(
      ({ candidates }) => !candidates.some((each) => products?.includes(each)),
    );
    if (products && others.length > 0) {
      return others.length < job.prices.length ? { ...job, prices: others } : { ...job, misread: true };
    }
    return { ...noJob, language: job.language, inquiries: job.inquiries, cancelled: true };
  }
  if (job.notice && lacksMessage(job) && !delivers)
    return { ...job, notice: { ...job.notice, text: message } };
  if (reading.unsupported) return { ...job, unsupported: true };

  const [order] = reading.prices;
  const correctsPrice = job.prices.length > 0 && order?.candidates.length === 0;
  // "Sales for October only" narrows the job; it does not swap the question for a plainer one.
  const narrows =
    job.inquiries.length > 0 &&
    hasFocus(reading) &&
    reading.topics.join() === 'sales' &&
    !reading.manner.also;
  if (bringsWork(reading) && !correctsPrice && !narrows) {
    const kept = reading.manner.instead
      ? { ...job, inquiries: [], prices: [], draft: undefined, refund: undefined }
      : job;
    return withDelivery(withWork(kept, reading, today, job.inquiries.at(-1)), reading);
  }
  const corrects = hasFocus(reading) || (reading.amount && (job.prices.length > 0 || job.draft));
  if (!delivers && (!corrects || (reading.stray && !bringsWork(reading)))) return { ...job, misread: true };
  return withDelivery(withCorrection(job, reading, today), reading);
}

/** The reason for a rejection counts only where it plainly names another team or another price. */
export function heedObjection(job: Job, reason: string, today: Day): Job {
  const { notice, amount } = read(reason, today);
  const corrects = (notice && notice.teams.length > 0) || (amount && cues.change.test(reason.toLowerCase()));
  return corrects ? steerJob(job, reason, today) : job;
}
