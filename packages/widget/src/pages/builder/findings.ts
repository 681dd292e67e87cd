/** What a check has found, in an editor's words. */
export interface Finding {
  level: 'ok' | 'warn' | 'danger';
  text: string;
  /** What to send to whoever runs the gateway. */
  letter?: string;
}

export const mistake = (text: string, letter?: string): Finding => ({ level: 'danger', text, letter });
export const doubt = (text: string): Finding => ({ level: 'warn', text });
