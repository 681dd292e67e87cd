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
  /** The token's `roles`, less those that its site may not grant. */
  roles: string[];
  /** An anonymous visitor, whose token came from the gateway or from a provider's anonymous sign-in. */
  visitor: boolean;
  /** What else their token says, or what `authenticate` gave. */
  claims: Record<string, any>;
  /** An editor who is trying the agent in the console. No write runs for them. */
  trial?: Stage;
  /** The `kid` of the editors' key that signed them in. They may edit and try, and are not one of the site's users. */
  editorKey?: string;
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
  /** Whom the call is for. */
  user: User;
  /** What lets a tool act as the user: `authenticate`'s `credential`, or the token itself with `jwks.credential`. */
  credential?: string;
  /** Aborts on Stop and on timeout. */
  signal: AbortSignal;
}

export interface ToolContext extends LookupContext {
  /** Shows a `label`, a `target`, `done` of `total`, a `row` or an `image` on the step's card and in the status bar. */
  progress: (progress: Progress) => void;
  /**
   * Puts `{ prompt, choices?, schema? }` to the user, and gives `undefined` if no reply comes. The tool's
   * timeout rests meanwhile.
   */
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
  /** Calls of one visitor in 24 hours. Default: 3. */
  perVisitor?: number;
  /** Calls of all visitors at one address, or one IPv6 /64. Default: 10. */
  perAddress?: number;
  /** Calls of all visitors of a site. Default: 100. */
  perSite?: number;
}

// Methods, not function properties: a tool with a precise input must fit a record of any tools.
export interface Tool<Input = any, Output = any> {
  /** What the tool does, for the model. */
  description: string;
  /** A zod schema or a JSON Schema, of an object. Default: no parameters. */
  input?: z.ZodType<Input> | JsonSchema;
  /**
   * A read changes nothing. A tool that sends model-written text to a third party, such as a web search, is a
   * write. Default: `'write'`.
   */
  risk?: 'read' | 'write';
  /** What the user reads. A string may name the input's fields: `Refund {order.id}`. Default: its name. */
  label?: string | ((input: Input) => string);
  /** Does the work, and returns anything that JSON can hold. */
  run(input: Input, context: ToolContext): Maybe<Output>;
  /**
   * Whether this user may make this call. It is asked before the approval and again before running, also for
   * edits, retries, undo and batch rows.
   */
  allow?(user: User, input: Input): Maybe<boolean>;
  /** Whether visitors get it, and how often. A write always has a rate. Default: reads only. */
  visitors?: boolean | VisitorRate;
  /** Whether a person must approve the call. A function returns `false` to waive that. Default: writes ask. */
  approval?: 'always' | 'never' | ((input: Input) => Maybe<boolean>);
  /** A role. Someone else who has it decides, in the console, on the call and on its undo. */
  approver?: string;
  /** The input's fields whose values the audit trail keeps. Default: none. */
  audit?: string[];
  /** Facts for the approval, which must still hold when the call starts. With an `approver`, only they see them. */
  preview?(input: Input, context: LookupContext): unknown;
  /**
   * What the browser gets in place of the output. Without it, a signed-in user sees input and output, and a
   * visitor only the label and state.
   */
  show?(output: Output): unknown;
  /** Fields of its results that are not masked though they look like secrets, or `true` for all. */
  reveal?: boolean | string[];
  /** The component that shows the result, which becomes its properties. */
  component?: string;
  /** How to take the change back. Default: irreversible. */
  undo?: {
    /** `restore` puts things back as they were. `compensate` makes a second change that offsets the first. */
    kind: 'restore' | 'compensate';
    /** What the undo will do, which is shown first. A string may name fields of the input and the output. */
    label?: string | ((done: { input: Input; output: Output }) => string);
    /** Takes the change back. `kept` is what the tool gave to `keepForUndo`. */
    run(done: { input: Input; output: Output; kept: any }, context: LookupContext): unknown;
  };
  /** How long one attempt may take. Default: `limits.toolMs`. */
  timeoutMs?: number;
  /** Further attempts after a passing fault, up to 10. Only reads and idempotent writes get any. Default: 2. */
  retries?: number;
  /** Running it twice with one `idempotencyKey` has the effect of running it once. Default: `false`. */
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
  /** The system prompt. */
  instructions?: string | ((user: User) => Maybe<string>);
  /** The model, or a list to fall back through. An agent has exactly one of `model`, `agui`, `uiStream` and `a2a`. */
  model?: ModelConfig | ModelConfig[];
  /** `public` admits visitors, who get reads, and the writes that `visitors` opens to them. Default: `'signed-in'`. */
  access?: 'signed-in' | 'public';
  /** Whether this user may use the agent. */
  allow?(user: User): Maybe<boolean>;
  /** The user accepts the plan before anything runs. Default: `false`. */
  review?: boolean;
  /** A person accepts the answer before it is Final. Default: `false`. */
  signOff?: boolean;
  /** The model may put a question to the user mid-run. Default: on, with tools. */
  ask?: boolean;
  /** Users may attach PNG, JPEG, GIF, WebP, PDF, text and tables. Default: on, but not for visitors. */
  attachments?: boolean;
  /**
   * The most model turns with tools. A number that you set is fixed. Default: 8, plus one for each step of the
   * longest plan.
   */
  maxRounds?: number;
  /**
   * By name: up to 64 letters, digits, `_` and `-`. `plan` is taken, and an `ask` or `compute` replaces the
   * built-in one.
   */
  tools?: Record<string, ToolKinds[keyof ToolKinds]>;
  /** Origins from which images in an answer may load. Default: none. */
  imageOrigins?: string[];
  /**
   * Your own check of `{ answer, goal, user, results }`. Return `true` to pass, a string to fail with that
   * reason, or one or more `{ name, passed, detail? }`.
   */
  verify?(context: VerifyContext): Maybe<boolean | string | Check | Check[]>;
}

/** An identity provider whose tokens are checked against its published keys. */
export interface Jwks {
  /** Where the provider publishes its keys. */
  url: string;
  /** The exact `iss` of its tokens. */
  issuer: string;
  /** The token's `aud` must hold this, or one of a list. Default: `'agent-run'`, unless `clients` is set. */
  audience?: string | string[];
  /**
   * The token's `azp`, `client_id` or `appid` must be one of these. Set `audience` too, if your tokens have one
   * of their own. Default: any.
   */
  clients?: string[];
  /**
   * The public-key algorithms that are accepted: RS, PS or ES with 256, 384 or 512, and EdDSA. Default: RS256
   * and ES256.
   */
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
  /** The claim with the roles: a name, or a path such as `realm_access.roles`. Default: `'roles'`. */
  rolesClaim?: string;
  /** Tools get the token itself as the user's `credential`. Default: `false`. */
  credential?: boolean;
}

/** Whose a token is, as `authenticate` tells it. */
export interface Authenticated {
  /** The user's id, as a token's `sub`. */
  id: string;
  /** As a token's `roles`. */
  roles?: string[];
  /** One of the config's `sites`, as a token's `iss`. */
  site?: string;
  /** They are not signed in, and get only what a visitor gets. */
  visitor?: boolean;
  /** Becomes `user.claims`. They are stored with the conversation, and not encrypted. */
  claims?: Record<string, unknown>;
  /** A token for your API. It is stored encrypted, and only while a run can need it. */
  credential?: string;
  /** When the credential runs out: a `Date`, or milliseconds as from `Date.now()`. */
  credentialExpiresAt?: Date | number;
}

export interface Site {
  /** Verifies this site's tokens. No two sites may share one. */
  secret?: string | string[];
  /** This site's identity provider. */
  jwks?: Jwks;
  /** This site's pages that may embed the widget. */
  origins?: string[];
  /** The agents that this site's users may use. */
  agents: string[];
  /** The roles that this site's tokens may grant. Default: none. */
  roles?: string[];
}

export interface Config {
  /** The agents, by name. */
  agents: Record<string, Agent>;
  /**
   * The pages that may embed the widget. `'*'` admits all, and `'http://localhost:*'` or `'http://127.0.0.1:*'`
   * any port there. Default: the gateway's own.
   */
  origins?: string[];
  /**
   * Verifies users' tokens. Give a list, newest first, while one replaces another. Default: `AGENT_RUN_SECRET`
   * and `AGENT_RUN_PREVIOUS_SECRET`.
   */
  secret?: string | string[];
  /** An identity provider whose tokens are accepted. */
  jwks?: Jwks;
  /** Says whose one of your own tokens is, or returns nothing. */
  authenticate?(token: string): Maybe<Authenticated | null | undefined>;
  /**
   * Encrypts users' stored credentials. Give a list, newest first, while one replaces another. Default: derived
   * from `secret`.
   */
  credentialKey?: string | string[];
  /** The addresses or ranges of the proxies whose `X-Forwarded-For` counts. */
  proxies?: string[];
  /** The public names of a gateway that listens on loopback, behind a proxy. */
  hosts?: string[];
  /** Further sites on this gateway, each with users of its own, by the `iss` of their tokens. */
  sites?: Record<string, Site>;
  /** Rates, budgets, sizes and times. */
  limits?: Partial<Limits>;
  /** A SQLite file, `:memory:` or a `postgres://` URL. Default: `.agent-run/agent-run.db`. */
  db?: string;
  /** Takes each line of the log. Default: JSON lines on stderr. */
  log?: Log;
}

export const defineConfig = (config: Config): Config => config;
export const defineAgent = (agent: Agent): Agent => agent;
export const defineTool = <Input = any, Output = unknown>(tool: Tool<Input, Output>): Tool<Input, Output> =>
  tool;
