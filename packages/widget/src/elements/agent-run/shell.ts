// What the loader's element and the pieces that it loads know of each other.
import type { Intent } from '@agent-run/protocol';
import type { AgentView } from '../../context.ts';
import type { Field } from '../../shared/field.ts';
import type { Words } from '../../shared/words.ts';
import type { AgentRun } from './agent-run.ts';
import type { Dock } from './overlay/launcher.ts';
import type { Settings } from './settings.ts';

export interface Shell {
  element: AgentRun;
  root: ShadowRoot;
  /** Holds all that the element shows itself. */
  box: HTMLElement;
  /** Stands in for the inline layout until the app shows it. */
  frame: HTMLElement;
  field: Field;
  settings: Settings;
  /** The page arranges the family itself. */
  arranged?: boolean;
  /** It is a popup or a sidebar. */
  floating?: boolean;
  overlay?: Overlay;
  /** What the app shows, once it has been loaded. */
  scene?: Scene;
  runtime?: Runtime;
  /** The element's language, or the page's. */
  lang: () => string;
  /** A string in that language, before the app and its translations are there. */
  say: <Key extends string>(words: Words<Key>, key: Key) => string;
  fire: (type: string, detail: unknown) => void;
  /** A setting or the element's place has changed. */
  update: () => void;
  /** The layout or the children may have changed. */
  arrange: () => void;
  /** Brings in the app, which connects to the gateway. */
  start: () => Promise<Runtime>;
  /** Says that code which the element needs did not arrive. */
  fail: (cause: unknown) => Error;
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
  /** Events have come in a popup or sidebar, whose window may have loaded too late to see the run going. */
  heard?: boolean;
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
  panel: { Panel: new (dock: Dock) => Overlay };
}

export type Load = <Name extends keyof Pieces>(piece: Name, gateway?: string) => Promise<Pieces[Name]>;
