const en = {
  'launcher.close': 'Close',
  'launcher.working': 'Working',
  'launcher.waiting': 'Waiting for you',
  'launcher.ended': 'Finished',
};

type Strings = typeof en;

/** The strings of a popup’s window, which may show before the app. */
export const panelMessages: { en: Strings; [lang: string]: Strings } = {
  en,
  ko: {
    'launcher.close': '닫기',
    'launcher.working': '작업 중',
    'launcher.waiting': '응답 대기 중',
    'launcher.ended': '작업 종료',
  },
  ja: {
    'launcher.close': '閉じる',
    'launcher.working': '作業中',
    'launcher.waiting': '応答待ち',
    'launcher.ended': '作業終了',
  },
  ar: {
    'launcher.close': 'إغلاق',
    'launcher.working': 'قيد العمل',
    'launcher.waiting': 'بانتظارك',
    'launcher.ended': 'انتهى',
  },
};
