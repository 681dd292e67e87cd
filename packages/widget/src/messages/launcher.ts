const en = {
  'shell.heading': 'Assistant',
  'launcher.close': 'Close',
  'launcher.working': 'Working',
  'launcher.waiting': 'Waiting for you',
  'launcher.ended': 'Finished',
};

type Strings = typeof en;

/** The strings of a closed popup. In all four languages they are smaller than a request for one would be. */
export const launcherMessages: { en: Strings; [lang: string]: Strings } = {
  en,
  ko: {
    'shell.heading': '어시스턴트',
    'launcher.close': '닫기',
    'launcher.working': '작업 중',
    'launcher.waiting': '응답 대기 중',
    'launcher.ended': '작업 종료',
  },
  ja: {
    'shell.heading': 'アシスタント',
    'launcher.close': '閉じる',
    'launcher.working': '作業中',
    'launcher.waiting': '応答待ち',
    'launcher.ended': '作業終了',
  },
  ar: {
    'shell.heading': 'المساعد',
    'launcher.close': 'إغلاق',
    'launcher.working': 'قيد العمل',
    'launcher.waiting': 'بانتظارك',
    'launcher.ended': 'انتهى',
  },
};
