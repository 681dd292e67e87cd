// What the loader's element and the pieces that it loads know of each other.
import type { Intent } from '@agent-run/protocol';
import type { AgentView } from '../../context.ts';
import type { AgentRun } from './agent-run.ts';
import type { Settings } from './settings.ts';

export interface Shell {
  element: AgentRun;
  root: ShadowRoot;
  /** Holds all that the element shows itself. */
  box: HTMLElement;
  settings: Settings;
  /** The page arranges the family itself. */
  arranged?: boolean;
  /** It is a popup or a sidebar. */
  floating?: boolean;
  overlay?: Overlay;
  /** What the app shows, once it has been loaded. */
  scene?: Scene;
  /** The element's language, or the page's. */
  lang(): string;
  /** Brings in the app, which connects to the gateway. */
  start(): void;
  fire(type: string, detail: unknown): void;
  /** Says that code which the element needs did not arrive. */
  fail(cause: unknown): void;
}

export interface Runtime {
  readonly threadId?: string;
  /** The settings, the arrangement or the element's place have changed. */
  update(): void;
  command(intent: Intent): Promise<{ seq: number }>;
}

export interface Scene {
  view: AgentView;
  /** What the thread holds is not known yet. */
  loading: boolean;
  /** The latest run asks something of the person. */
  waiting?: boolean;
  /** Mistakes in the attributes, for an editor who is looking at a preview. */
  advice?: unknown;
  dismiss(): void;
}

export interface Overlay {
  /** The settings, the scene or the element's place have changed. */
  update(): void;
}

export interface Pieces {
  app: {
    mount(shell: Shell, home: string): Runtime;
    /** The gateway, unless the element names one. */
    home: string;
  };
  overlay: { float(shell: Shell): Overlay };
}
