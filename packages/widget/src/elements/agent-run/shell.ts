// What the loader's element and the chunks that it loads know of each other.
import type { Intent } from '@agent-run/protocol';
import type { DriverState } from '../../client/driver.ts';
import type { AgentView } from '../../context.ts';
import type { Field } from '../../first-paint/field.ts';
import type { firstPaintMessages } from '../../messages/english/first-paint.ts';
import type { Settings } from './settings.ts';

/** `<agent-run>`, with the properties that it keeps as attributes and not in `Settings`. */
export interface Host extends HTMLElement {
  layout: string;
  theme: string;
  open: boolean;
  preview: boolean;
}

export interface Shell {
  element: Host;
  root: ShadowRoot;
  /** Holds all that the element shows itself. */
  box: HTMLElement;
  /** The inline layout, until the app shows it. */
  frame: HTMLElement;
  field: Field;
  settings: Settings;
  /** The page arranges the family itself. */
  arranged?: boolean;
  /** It is a popup or a sidebar. */
  floating?: boolean;
  overlay?: Overlay;
  /** What the app shows, once it has been loaded. */
  state?: LayoutState;
  runtime?: Runtime;
  /** Messages that were sent before the app arrived. They are stored for a reload until the app has them. */
  unsent?: {
    /** An earlier page left them, and they are back in the field. */
    restored?: boolean;
    forget: () => void;
  };
  /** The name under which the browser stores a note for this agent. It names no user and no thread. */
  storageKey: (note: string) => string;
  /** The element's language, or the page's. */
  lang: () => string;
  /** A string in that language, before the app and its translations are there. */
  say: (key: keyof typeof firstPaintMessages) => string;
  fire: (type: string, detail: unknown) => void;
  /** A setting or the element's place has changed. */
  update: () => void;
  /** The layout or the children may have changed. */
  arrange: () => void;
  /** Brings in the app, which connects to the gateway. */
  start: () => Promise<Runtime>;
  /** Says that code which the element needs did not arrive, and soon tries again. */
  fail: (cause: unknown) => Error;
}

export interface Runtime {
  readonly threadId?: string;
  /** The settings, the arrangement or the element's place have changed. */
  update(): void;
  command(intent: Intent): Promise<{ seq: number }>;
}

export interface LayoutState {
  view: AgentView;
  agent?: DriverState['agent'];
  /** What the thread holds is not known yet. */
  loading: boolean;
  /** The latest run asks something of the person. */
  waiting?: boolean;
  /** Events have come in a popup or sidebar, whose window may have loaded too late to see the run going. */
  sawEvents?: boolean;
  /** Mistakes in the attributes, for an editor who is looking at a preview. */
  advice?: unknown;
  dismiss(): void;
}

/** What the launcher hands to its window. */
export interface LauncherHandle {
  shell: Shell;
  layer: HTMLElement;
  launcher: HTMLElement;
  /** The browser has a note that a run was going. */
  wasBusy: () => unknown;
}

export interface Overlay {
  /** The settings, the state or the element's place have changed. */
  update(): void;
}

export interface Chunks {
  app: {
    mount(shell: Shell, home: string): Runtime;
    /** The gateway, unless the element names one. */
    home: string;
  };
  panel: { Panel: new (handle: LauncherHandle) => Overlay };
}

export type Load = <Name extends keyof Chunks>(chunk: Name, gateway?: string) => Promise<Chunks[Name]>;
