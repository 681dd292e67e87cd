// The whole of agent-run.js. It runs as a classic script or as a module, so it cannot use `import.meta`.
import { defineAgentRun } from './elements/agent-run/agent-run.ts';
import type { Chunks } from './elements/agent-run/shell.ts';

/** Filled in by the build: each chunk's file, relative to this script. */
declare const CHUNKS: Record<keyof Chunks, string>;

/** Absent in a module, whose relative imports need no help. */
const script = globalThis.document?.currentScript as HTMLScriptElement | null | undefined;

defineAgentRun((chunk, gateway) => {
  const importFrom = (base: string) => import(/* @vite-ignore */ base + CHUNKS[chunk]);
  const here = script?.src ? new URL('.', script.src).href : './';
  if (!gateway) return importFrom(here);
  // An optimiser may have moved this script away from its chunks, or joined it to others.
  const there = `${gateway}/`;
  const atHome = !script || /\/agent-run\.js(\?|#|$)/.test(script.src);
  return atHome ? importFrom(here).catch(() => importFrom(there)) : importFrom(there);
});
