import type { Job } from '../job.ts';
import type { Step } from '../step.ts';
import { bullets, literal } from './markdown.ts';
import type { Voice } from '../voice.ts';

export function sourceName(tool: string, { say }: Voice): string {
  if (tool === 'query_sales_db') return say('sales', '매출');
  return tool === 'query_marketing_db' ? say('campaigns', '캠페인') : say('stock and prices', '재고·가격');
}

function whyNot({ tool, outcome, input }: Step, { say }: Voice): string {
  switch (outcome?.state) {
    case 'removed':
      return say('you took the step out of the plan', '계획에서 뺀 단계입니다');
    case 'rejected':
      return tool === 'refund_order'
        ? say('the finance team rejected it', '재무팀이 승인하지 않았습니다')
        : say('you rejected it', '승인하지 않으셨습니다');
    case 'withdrawn':
      return say('you withdrew the request', '요청을 철회하셨습니다');
    case 'expired':
      return say('the approval expired', '승인 기한이 지났습니다');
    case 'failed':
      return say('the step failed', '단계가 실패했습니다');
    default:
      return input
        ? say('the run ended before this step', '이 단계 전에 실행이 끝났습니다')
        : say('what it depends on is missing', '필요한 자료가 없습니다');
  }
}

/** Empty for a read that succeeded. */
export function missingRead(step: Step, voice: Voice): string {
  const { say } = voice;
  if (step.outcome?.state === 'done') return '';
  const [source, why] = [sourceName(step.tool, voice), whyNot(step, voice)];
  const hint =
    step.outcome?.state === 'failed'
      ? say(' Retry it, and I will answer again.', ' 다시 시도하시면 답을 새로 쓰겠습니다.')
      : '';
  return (
    say(
      `**Missing:** I have no data on ${source}, because ${why}.`,
      `**빠진 자료:** ${source} 자료가 없습니다. ${why}.`,
    ) + hint
  );
}

/** A write that failed may still have taken effect, so the gateway's own words are passed on. */
export function missingWrite(step: Step, voice: Voice): string {
  const { say } = voice;
  const { outcome, description } = step;
  if (outcome?.state === 'failed')
    return `**${say('Failed', '실패')}:** ${description}. ${literal(outcome.reason)}`;
  return say(
    `**Not done:** ${description}, because ${whyNot(step, voice)}.`,
    `**하지 않은 일:** ${description}. ${whyNot(step, voice)}.`,
  );
}

export function admissions(
  { unknownProduct, unsupported, misread, notUnderstood, cancelled }: Job,
  { say }: Voice,
): string[] {
  return [
    unknownProduct &&
      say(`I know no product called “${unknownProduct}”.`, `“${unknownProduct}” 제품은 찾지 못했습니다.`),
    unsupported &&
      say(
        "That is beyond the shop's data and my tools.",
        '그 요청은 가게의 자료와 제 도구로는 처리할 수 없습니다.',
      ),
    notUnderstood &&
      say('I did not understand that, so I did nothing.', '말씀을 이해하지 못해 아무것도 하지 않았습니다.'),
    misread &&
      say(
        'I did not understand your added instruction, so I went on as before.',
        '추가하신 말씀을 이해하지 못해 원래대로 진행했습니다.',
      ),
    cancelled && say('As you asked, I made no further change.', '말씀대로 더는 아무것도 바꾸지 않았습니다.'),
  ].filter((sentence) => typeof sentence === 'string');
}

export function abilities({ say }: Voice): string {
  const intro = say(
    "I am the demo's rule-based model, and I understand requests like these, in English or Korean:",
    '저는 데모용 규칙 기반 모델입니다. 한국어나 영어로 이런 요청을 이해합니다.',
  );
  const examples = [
    say(
      'Why did sales drop last month? Write a report and tell the team.',
      '지난달 매출이 왜 떨어졌어? 보고서를 쓰고 팀에 알려줘.',
    ),
    say('Compare kettle sales in March and April.', '3월과 4월 주전자 매출을 비교해줘.'),
    say('What were the best sellers on the marketplace?', '마켓플레이스에서 가장 많이 팔린 제품은?'),
    say('What is low on stock? How did the campaigns do?', '재고가 부족한 제품은? 캠페인 성과는?'),
    say('Change the price of the French Press.', '프렌치 프레스 가격을 바꿔줘.'),
    say('Refund $20 of order 1043.', '주문 1043에서 20달러 환불해줘.'),
    say('Draft an email about the grinder.', '그라인더 홍보 메일 초안을 써줘.'),
  ];
  return `${intro}\n\n${bullets(examples)}`;
}
