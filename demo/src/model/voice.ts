import { periodName, type Period } from '../shop/calendar.ts';
import type { Team } from '../shop/catalog.ts';
import { amount, count, dollars } from '../shop/numbers.ts';
import type { Language } from './reading/read.ts';

/** How one language words things. */
export interface Voice {
  say: (english: string, korean: string) => string;
  money: (value: number) => string;
  units: (value: number) => string;
  days: (value: number) => string;
  period: (period: Period) => string;
  /** With its preposition, in English. */
  during: (period: Period) => string;
  team: (team: Team) => string;
  list: (items: string[]) => string;
}

const koreanTeams: Record<Team, string> = {
  sales: '영업팀',
  marketing: '마케팅팀',
  warehouse: '물류팀',
  support: '고객지원팀',
  finance: '재무팀',
  management: '경영진',
};

export function voiceOf(language: Language): Voice {
  const say: Voice['say'] = (english, korean) => (language === 'ko' ? korean : english);
  const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
  const period: Voice['period'] = (days) => periodName(days, say('en-US', 'ko-KR'));
  return {
    say,
    money: (value) => say(dollars(value), `${amount(value)}달러`),
    units: (value) => say(plural(value, 'unit'), `${count(value)}개`),
    days: (value) => say(plural(value, 'day'), `${value}일`),
    period,
    during: (days) => say(days.from === days.to ? 'on ' : 'in ', '') + period(days),
    team: (team) => say(`the ${team} team`, koreanTeams[team]),
    list: (items) => say(new Intl.ListFormat('en-GB').format(items), items.join(', ')),
  };
}
