import { parseJson } from './http.ts';

export interface Store {
  get<Value>(key: string): Value | undefined;
  /** No value removes the key. */
  set(key: string, value?: unknown): void;
}

/** What the browser refused to keep. It lasts as long as the page. */
const unsaved = new Map<string, string>();

export function createStore(area: 'localStorage' | 'sessionStorage', scope: readonly string[]): Store {
  const nameOf = (key: string): string => `agent-run:${JSON.stringify([...scope, key])}`;
  return {
    get(key) {
      const name = nameOf(key);
      try {
        return parseJson(unsaved.get(area + name) ?? globalThis[area].getItem(name) ?? '');
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      const name = nameOf(key);
      const text = value === undefined ? '' : JSON.stringify(value);
      try {
        if (text) globalThis[area].setItem(name, text);
        else globalThis[area].removeItem(name);
        unsaved.delete(area + name);
      } catch {
        unsaved.set(area + name, text);
      }
    },
  };
}
