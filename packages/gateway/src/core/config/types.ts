import type { Check, JsonSchema, Stage } from '@agent-run/protocol';
import type { z } from 'zod';
import type { Log } from '../util/log.ts';
import type { Limits } from './limits.ts';
import type { ModelConfig } from './models.ts';

export interface User {
  /** The token's `sub`. Unique within a site. */
  id: string;
  /** `default` unless the token names one of the config's `sites`. */
  site: string;
  roles: string[];
  /** An anonymous visitor, whose token came from the gateway or from a provider's anonymous sign-in. */
  visitor: boolean;
  /** What else their token says, or what `authenticate` gave. */
  claims: Record<string, any>;
  /** An editor who is trying the agent in the console. No write runs for them. */
  trial?: Stage;
}

export interface Image {
  /** The bytes, or base64. */
  data: Uint8Array | string;
  /** PNG, JPEG, GIF or WebP. */
  mediaType: string;
}

/** Free text, unless it has `choices` or the JSON Schema of a small form. */
export interface Question {
  prompt: string;
  choices?: string[];
  schema?: JsonSchema;
}

export interface Progress {
  label?: string;
  target?: string;
  done?: number;
  total?: number;
  row?: number;
  /** A screenshot. Only the latest is kept. */
  image?: Image;
}

export interface LookupContext {
  user: User;
  /** What lets a tool act as the user: `authenticate`'s `credential`, or the token itself with `jwks.credential`. */
  credential?: string;
  /** Aborts on Stop and on timeout. */
  signal: AbortSignal;
}

export interface ToolContext extends LookupContext {
  progress: (progress: Progress) => void;
  /** Puts a question to the user. Resolves to `undefined` if they do not reply. The tool's timeout rests meanwhile. */
  ask: (question: Question) => Promise<unknown>;
  /** The same for every attempt at one step with one input. */
  idempotencyKey: string;
  /** Stores what an undo will need. Await it before making the change. */
  keepForUndo: (data: unknown) => Promise<void>;
}

type Maybe<Value> = Value | Promise<Value>;

/** The same for everyone, or made for each call from its user. A header without a value is left out. */
export type RequestHeaders =
  | Record<string, string>
  | ((context: LookupContext) => Maybe<Record<string, string | undefined>>);

/** How often in 24 hours. */
export interface VisitorRate {
  /** Default: 3. */
  perVisitor?: number;
  /** All visitors at one address. Default: 10. */
  perAddress?: number;
  /** All visitors of a site. Default: 100. */
  perSite?: number;
}

// Methods, not function properties: a tool with a precise input must fit a record of any tools.
export interface Tool<Input = any, Output = any> {
  description: string;
  /** A zod schema or a JSON Schema, of an object. Leave it out for a tool without parameters. */
  input?: z.ZodType<Input> | JsonSchema;
  /** Default: `write`. */
  risk?: 'read' | 'write';
  /** A string may name the input's fields: `Refund {order}`. */
  label?: string | ((input: Input) => string);
  run(input: Input, context: ToolContext): Maybe<Output>;
  /** Authority, as opposed to consent: asked before the approval and again before running. */
  allow?(user: User, input: Input): Maybe<boolean>;
  /** Whether visitors get it, and how often. A write always has a rate. Default: they get reads only. */
  visitors?: boolean | VisitorRate;
  /** Default: writes ask and reads do not. */
  approval?: 'always' | 'never' | ((input: Input) => Maybe<boolean>);
  /** A role: someone else who has it decides the approval, not the user. */
  approver?: string;
  /** The input's fields whose values the audit trail keeps. Default: none. */
  audit?: string[];
  /** Facts for the approval dialog. */
  preview?(input: Input, context: LookupContext): unknown;
  /** What the browser gets in place of the output. */
  show?(output: Output): unknown;
  /** Fields of its results that are not masked though they look like secrets, or `true` for all. */
  reveal?: boolean | string[];
  /** The component that shows the result, which becomes its properties. */
  component?: string;
  undo?: {
    kind: 'restore' | 'compensate';
    /** What the undo will do, which is shown first. A string may name fields of the input and the output. */
    label?: string | ((done: { input: Input; output: Output }) => string);
    run(done: { input: Input; output: Output; kept: any }, context: LookupContext): unknown;
  };
  /** Default: `limits.toolMs`. */
  timeoutMs?: number;
  /** Further attempts after a passing fault. Default: 2 for reads and idempotent writes. Other writes get none. */
  retries?: number;
  /** Running it twice with one `idempotencyKey` has the effect of running it once. */
  idempotent?: boolean;
}

/** A tool that is run somewhere else. */
export type Declared = Omit<Tool, 'run'>;

/** The ways to write one of an agent's `tools`. Extensions add to it, as they do to `Tool`, `Agent` and `Config`. */
export interface ToolKinds {
  run: Tool;
}

export interface VerifyContext {
  answer: string;
  goal: string;
  user: User;
  /** The thread's tool calls that succeeded. */
  results: { tool: string; input: unknown; output: unknown }[];
}

export interface Agent {
  /** The widget's default heading. */
  title?: string;
  instructions?: string | ((user: User) => Maybe<string>);
  model?: ModelConfig | ModelConfig[];
  /** Default: `signed-in`. */
  access?: 'signed-in' | 'public';
  allow?(user: User): Maybe<boolean>;
  /** The user accepts the plan before anything runs. */
  review?: boolean;
  /** A person accepts the answer before it is Final. */
  signOff?: boolean;
  /** The model may put a question to the user mid-run. Default: on for an agent with tools. */
  ask?: boolean;
  /** Users may attach images, PDFs and text files. Default: signed-in users may, and visitors may not. */
  attachments?: boolean;
  /** Model turns with tools. Default: 8, and one more for each step of the model's plan. */
  maxRounds?: number;
  tools?: Record<string, ToolKinds[keyof ToolKinds]>;
  /** Origins from which images in an answer may load. Default: none. */
  imageOrigins?: string[];
  /** A check of the agent's own. A string fails it, with that reason. */
  verify?(context: VerifyContext): Maybe<boolean | string | Check | Check[]>;
}

/** An identity provider whose tokens are checked against its published keys. */
export interface Jwks {
  url: string;
  issuer: string;
  /** The `aud` of its tokens. Default: `agent-run`, unless `clients` is set. */
  audience?: string | string[];
  /** The apps that a token may have been issued to: its `azp`, `client_id` or `appid`. For tokens with no `aud` of their own. */
  clients?: string[];
  /** Default: RS256 and ES256. */
  algorithms?: (
    | 'RS256'
    | 'RS384'
    | 'RS512'
    | 'PS256'
    | 'PS384'
    | 'PS512'
    | 'ES256'
    | 'ES384'
    | 'ES512'
    | 'EdDSA'
  )[];
  /** A claim's name, or a path such as `realm_access.roles`. Default: `roles`. */
  rolesClaim?: string;
  /** Tools get the token itself as the user's `credential`. */
  credential?: boolean;
}

/** Whose a token is, as `authenticate` tells it. */
export interface Authenticated {
  id: string;
  roles?: string[];
  site?: string;
  /** They are not signed in, and get only what a visitor gets. */
  visitor?: boolean;
  claims?: Record<string, unknown>;
  /** A token for your API. It is stored encrypted, and only while a run can need it. */
  credential?: string;
  /** When the credential runs out: a `Date`, or milliseconds as from `Date.now()`. */
  credentialExpiresAt?: Date | number;
}

export interface Site {
  secret?: string | string[];
  jwks?: Jwks;
  origins?: string[];
  /** The agents that this site's users may use. */
  agents: string[];
  /** The roles that this site's tokens may grant. Default: none. */
  roles?: string[];
}

export interface Config {
  agents: Record<string, Agent>;
  /** Pages that may embed. Default: only the gateway's own. */
  origins?: string[];
  /** Verifies users' tokens; a list, newest first, while one replaces another. Default: `AGENT_RUN_SECRET` and `AGENT_RUN_PREVIOUS_SECRET`. */
  secret?: string | string[];
  jwks?: Jwks;
  /** Says whose a token of the host's own is, or returns nothing. */
  authenticate?(token: string): Maybe<Authenticated | null | undefined>;
  /** Encrypts stored credentials; a list, newest first, while one replaces another. Default: derived from `secret`. */
  credentialKey?: string | string[];
  /** The addresses or ranges of the proxies whose `X-Forwarded-For` counts. */
  proxies?: string[];
  /** The public names of a gateway that listens on loopback, behind a proxy. */
  hosts?: string[];
  sites?: Record<string, Site>;
  limits?: Partial<Limits>;
  /** A SQLite file, `:memory:` or a `postgres://` URL. Default: `.agent-run/agent-run.db`. */
  db?: string;
  /** Default: JSON lines on stderr. */
  log?: Log;
}

export const defineConfig = (config: Config): Config => config;
export const defineAgent = (agent: Agent): Agent => agent;
export const defineTool = <Input = any, Output = unknown>(tool: Tool<Input, Output>): Tool<Input, Output> =>
  tool;
