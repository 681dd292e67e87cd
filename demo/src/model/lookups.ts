import { covers, monthsFrom, periodBefore, shiftMonths, type Day, type Period } from '../shop/calendar.ts';
import type { ReadTool } from '../tools/conditions.ts';
import type { Found, NothingFound } from '../tools/reads.ts';
import type { Scope } from '../tools/scope.ts';
import type { Inquiry } from './job.ts';
import type { Topic } from './reading/read.ts';
import type { Situation } from './situation.ts';
import { settle, type Step, type Work } from './step.ts';
import { causesFinding } from './writing/causes.ts';
import type { Cited, Evidence } from './writing/evidence.ts';
import type { Finding } from './writing/markdown.ts';
import { campaignFinding, priceFinding, stockFinding } from './writing/operations.ts';
import { rankingFinding, salesFinding } from './writing/sales.ts';
import { missingRead, sourceName } from './writing/shortfalls.ts';
import { voiceOf, type Voice } from './voice.ts';

const toolsFor: Record<Topic, ReadTool[]> = {
  why: ['query_sales_db', 'query_marketing_db', 'query_inventory_db'],
  sales: ['query_sales_db'],
  best: ['query_sales_db'],
  worst: ['query_sales_db'],
  campaigns: ['query_marketing_db'],
  stock: ['query_inventory_db'],
  prices: ['query_inventory_db'],
};

function periodOf({ topic, period, by }: Inquiry, today: Day): Period {
  const now = { from: today, to: today };
  if (topic === 'prices') return now;
  if (!period)
    return topic === 'stock' ? now : by === 'month' ? monthsFrom(today, -12, 12) : monthsFrom(today, -1);
  return covers(period, today) ? { from: period.from, to: today } : period;
}

const only = <Name>(names: Name[] | undefined): Name | undefined =>
  names?.length === 1 ? names[0] : undefined;

export function scopeOf(inquiry: Inquiry, today: Day): Scope & Period {
  const { topic, against } = inquiry;
  const period = periodOf(inquiry, today);
  const other = against === 'year_before' ? shiftMonths(period, -12) : (against ?? periodBefore(period));
  const compares = topic === 'why' || topic === 'sales' || (topic === 'campaigns' && !!against);
  const previous = compares && other.from !== period.from ? other : undefined;
  return {
    ...period,
    compare_from: previous?.from,
    compare_to: previous?.to,
    product: only(inquiry.products),
    channel: only(inquiry.channels),
  };
}

function findingOf(inquiry: Inquiry, evidence: Evidence, voice: Voice): Finding | undefined {
  const { sales, marketing, inventory } = evidence;
  switch (inquiry.topic) {
    case 'why':
      return (sales ?? marketing ?? inventory) && causesFinding(inquiry, evidence, voice);
    case 'sales':
      return sales && salesFinding(inquiry, sales, voice);
    case 'campaigns':
      return marketing && campaignFinding(inquiry, marketing, voice);
    case 'stock':
      return inventory && stockFinding(inquiry, inventory, voice);
    case 'prices':
      return inventory && priceFinding(inquiry, inventory, voice);
    default:
      return sales && rankingFinding(inquiry, sales, voice);
  }
}

function rowsOf<Rows>(step: Step | undefined): Cited<Rows> | undefined {
  if (step?.outcome?.state !== 'done') return undefined;
  const output = step.outcome.output as Found<Rows> | NothingFound;
  return 'note' in output ? undefined : { ...output, cite: step.outcome.cite };
}

export function lookUp(situation: Situation, inquiry: Inquiry): Work & { evidence: Evidence } {
  const voice = voiceOf(situation.job.language);
  const { say } = voice;
  const scope = scopeOf(inquiry, situation.today);
  const when = voice.period(scope);
  const steps = toolsFor[inquiry.topic].map((tool) =>
    settle(situation, {
      tool,
      description: say(
        `Look up ${sourceName(tool, voice)} for ${when}`,
        `${when} ${sourceName(tool, voice)} 조회`,
      ),
      input: {
        ...scope,
        product: tool === 'query_marketing_db' ? undefined : scope.product,
        channel: tool === 'query_inventory_db' ? undefined : scope.channel,
      },
    }),
  );
  const from = (tool: ReadTool): Step | undefined => steps.find((step) => step.tool === tool);
  const evidence: Evidence = {
    sales: rowsOf(from('query_sales_db')),
    marketing: rowsOf(from('query_marketing_db')),
    inventory: rowsOf(from('query_inventory_db')),
  };

  const { blocks = [], gist = [] } = findingOf(inquiry, evidence, voice) ?? {};
  const answered = steps.find(({ outcome }) => outcome?.state === 'done')?.outcome;
  if (answered?.state === 'done' && blocks.length === 0) {
    blocks.push(say(`The shop has no records for ${when}.`, `${when} 기록은 없습니다.`) + answered.cite);
  }
  if (evidence.sales && scope.compare_from && !evidence.sales.compare_from) {
    blocks.push(
      say(
        'The period to compare with is not wholly on record.',
        '비교할 기간의 기록이 온전하지 않아 비교하지 않았습니다.',
      ),
    );
  }
  return { steps, evidence, gist, blocks: [...blocks, ...steps.map((step) => missingRead(step, voice))] };
}
