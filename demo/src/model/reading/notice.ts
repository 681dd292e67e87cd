import type { Team } from '../../shop/catalog.ts';
import { anyOf, cues, named, teamWords } from './vocabulary.ts';

export interface Notice {
  /** Empty when no team is named. */
  teams: Team[];
  /** The user's own words for the message. Without them it sums up what the agent found or did. */
  text?: string;
}

const team = `(?:${anyOf(teamWords)})`;
const teamList = String.raw`(?:the )?${team}(?: teams?)?(?:(?:,| and|, and) (?:the )?${team}(?: teams?)?(?![ ,]*\w+ing\b))*`;
const addressed = new RegExp(
  [
    String.raw`\b(?:tell|notify|inform|alert|let|e-?mail|message|ping) ${teamList}\b`,
    String.raw`(?<=\b(?:send|share|forward)\b[^.?!]{0,80}|^(?:no,? )?)\b(?:to|with) ${teamList}\b`,
    String.raw`\b${team} teams?\b`,
    String.raw`\b(?:e-?mail|message|ping|update) (?:the|my|our) team\b`,
    `${team} ?(?:팀|부서?)`,
    `${team}(?=에게|한테|에도? ?(?:알려|알림|보내|공유|전[달해]|$))`,
    '팀원?들?(?:에|한테)',
  ].join('|'),
  'gi',
);

const dictation = [
  /["“]([^"”]+)["”]/,
  /(?:\b(?:saying|to say)\b:?|(?<=\b(?:tell|notify|inform|know|message)\b[^.?!]{0,40})(?:\bthat\b|:)) (.{8,})$/is,
  /(?<=(?:에게|한테|팀에|창고에) )(.+?[다라자])고(?= ?(?:알려|전[해달]|보내|공지|말해))/s,
];

const refusal =
  /\b(?:don'?t|do not|no need to|without|skip|no) (?:the )?(?:send|tell|notif|inform|messag)[^,.;]*|(?:\S+에게? )?(?:알림[은을]? ?)?(?:보내지|알리지|공유하지|전달하지) ?(?:마|말)\S*|알림[은을]? ?(?:빼|취소)\S*/i;

/** Whom the text asks to notify (`false`: nobody after all), and the rest of it, where "sales" means sales again. */
export function findNotice(text: string): { notice?: Notice | false; rest: string } {
  if (refusal.test(text)) return { notice: false, rest: text.replace(refusal, ' ') };
  if (!text.match(addressed) && !cues.send.test(text.toLowerCase())) return { rest: text };
  const dictated = dictation.map((pattern) => pattern.exec(text)).find(Boolean);
  const rest = dictated ? text.replace(dictated[0], ' ') : text;
  const teams = named(teamWords, (rest.match(addressed) ?? []).join(' ').toLowerCase());
  return { notice: { teams, text: dictated?.[1]?.trim() }, rest: rest.replaceAll(addressed, ' ') };
}
