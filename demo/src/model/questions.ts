import type { Day } from '../shop/calendar.ts';
import { products } from '../shop/catalog.ts';
import { dollars } from '../shop/numbers.ts';
import { money, priceRange } from '../tools/writes.ts';
import { isUnclear, lacksMessage, steerJob, type Job } from './job.ts';
import type { PriceOrder } from './reading/prices.ts';
import { isProduct } from './reading/vocabulary.ts';
import { voiceOf } from './voice.ts';

interface Field {
  name: string;
  label: string;
  type: 'text' | 'number' | 'boolean' | 'choice';
  choices?: string[];
}

/** The input of the gateway's `ask` tool. */
export interface Question {
  question: string;
  choices?: string[];
  fields?: Field[];
}

function priceQuestion(job: Job, { candidates, amount, direction }: PriceOrder): Question {
  const { say } = voiceOf(job.language);
  const choices = candidates.length > 0 ? candidates : products;
  if (amount && (amount.kind === 'to' || direction)) {
    return { question: say('Which product do you mean?', '어느 제품을 말씀하시나요?'), choices };
  }
  const fields: Field[] = [
    { name: 'price', label: say('New price in dollars', '새 가격(달러)'), type: 'number' },
  ];
  if (!job.notice) {
    fields.push({ name: 'notify', label: say('Tell the sales team', '영업팀에 알리기'), type: 'boolean' });
  }
  if (choices.length === 1) {
    const [least, most] = [dollars(priceRange.min), dollars(priceRange.max)];
    const rule = say(
      `A price is from ${least} to ${most}, in whole cents. `,
      `가격은 ${least}부터 ${most}까지, 센트 단위로 적어 주세요. `,
    );
    const question = say(`What should ${choices[0]} cost?`, `${choices[0]} 가격을 얼마로 할까요?`);
    return { question: job.priceRefused ? rule + question : question, fields };
  }
  return {
    question: say('Which price should change, and to what?', '어느 제품의 가격을 얼마로 바꿀까요?'),
    fields: [{ name: 'product', label: say('Product', '제품'), type: 'choice', choices }, ...fields],
  };
}

/** What must be known before the job can start. */
export function openQuestion(job: Job): Question | undefined {
  const { say } = voiceOf(job.language);
  const unclear = job.prices.find(isUnclear);
  if (unclear) return priceQuestion(job, unclear);
  if (job.draft && job.draft.candidates.length !== 1) {
    const choices = job.draft.candidates.length > 0 ? job.draft.candidates : products;
    return { question: say('Which product is it for?', '어느 제품에 대한 글인가요?'), choices };
  }
  if (lacksMessage(job)) return { question: say('What should the message say?', '어떤 내용을 보낼까요?') };
  return undefined;
}

export function withReply(job: Job, reply: unknown, today: Day): Job {
  if (typeof reply === 'string') {
    const dictates = job.notice && lacksMessage(job);
    return dictates ? { ...job, notice: { ...job.notice!, text: reply } } : steerJob(job, reply, today);
  }
  const { product, price, notify } = (reply ?? {}) as Record<string, unknown>;
  const unclear = job.prices.find(isUnclear);
  if (!unclear || typeof price !== 'number') return job;
  const priceRefused = !money.safeParse(price).success;
  const settled: PriceOrder = {
    candidates: isProduct(product) ? [product] : unclear.candidates,
    amount: priceRefused ? undefined : { kind: 'to', value: price },
  };
  return {
    ...job,
    priceRefused,
    prices: job.prices.map((order) => (order === unclear ? settled : order)),
    notice: notify === true ? { teams: ['sales'] } : job.notice,
  };
}
