// The whole of agent-run.js. It runs as a classic script or as a module, so it cannot use `import.meta`.
import { defineAgentRun, type App } from './elements/agent-run/agent-run.ts';

/** Filled in by the build: the app's chunk, then all that it imports, relative to this script. */
declare const APP_CHUNKS: string[];

/** Absent in a module, whose relative imports need no help. */
const script = globalThis.document?.currentScript as HTMLScriptElement | null | undefined;

async function importFrom(base: string): Promise<App> {
  // All at once, or the browser would learn of each only from the one before.
  const [app] = await Promise.all(APP_CHUNKS.map((chunk) => import(/* @vite-ignore */ base + chunk)));
  return app;
}

defineAgentRun((gateway) => {
  const here = script ? script.src && new URL('.', script.src).href : './';
  if (!gateway) return importFrom(here || './');
  // An optimiser may have moved this script away from its chunks, or joined it to others.
  const there = `${gateway}/`;
  const atHome = !script || /\/agent-run\.js(\?|#|$)/.test(script.src);
  return atHome ? importFrom(here).catch(() => importFrom(there)) : importFrom(there);
});
