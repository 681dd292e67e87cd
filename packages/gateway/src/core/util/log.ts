import type { Hide } from './hide.ts';

export type Log = (
  level: 'info' | 'warn' | 'error',
  message: string,
  fields?: Record<string, unknown>,
) => void;

/** Only an error's name, message, stack and cause: providers' errors also carry the request, with its conversation. */
function plain(_key: string, value: unknown): unknown {
  if (!(value instanceof Error)) return value;
  return {
    name: value.name,
    message: value.message,
    stack: value.stack,
    cause: value.cause instanceof Error ? value.cause : undefined,
  };
}

export const stderrLog: Log = (level, message, fields) => {
  process.stderr.write(
    `${JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }, plain)}\n`,
  );
};

/** Adds `about` to each entry. A socket that is kept alive may hold on to this log, so it closes over nothing else. */
export const hidingLog =
  (log: Log, hide: Hide, about?: object): Log =>
  (level, message, fields) =>
    log(level, hide(message), { ...about, ...hide(fields) });
