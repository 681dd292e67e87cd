import type { RunEvent } from '@agent-run/protocol';
import { Session, type SessionSettings } from '../client/session.ts';
import type { DriverState, DriverError } from '../client/driver.ts';
import type { Timing } from '../client/timing.ts';
import { FakeGateway, gatewayUrl, tokenFor } from './fake-gateway.ts';

/** Retries come at once, and no limit is reached unless a test shortens it. */
export const quick: Timing = {
  reply: 60_000,
  silence: 60_000,
  resend: [1, 1],
  resume: [0, 1, 1],
  giveUpAfter: 60_000,
  healthy: 60_000,
  staffPoll: 1200,
  poll: 60_000,
};

export interface Page {
  session: Session;
  settings: SessionSettings;
  events: RunEvent[];
  errors: DriverError[];
  /** Every state that was published. */
  states: DriverState[];
  readonly now: DriverState;
  readonly draft: string | undefined;
  send(text: string): Promise<{ seq: number }>;
}

const pages: Page[] = [];

/** What a widget on a freshly loaded page holds. Ann is signed in, unless the settings say otherwise. */
export function openPage(given: Partial<SessionSettings> = {}, timing: Partial<Timing> = {}): Page {
  const settings = { gateway: gatewayUrl, agent: 'helper', token: tokenFor('ann'), ...given };
  const session = new Session(
    settings,
    {
      onChange(events) {
        page.events.push(...events);
        page.states.push(session.state());
      },
      onError: (error) => page.errors.push(error),
    },
    { ...quick, ...timing },
  );
  const page: Page = {
    session,
    settings,
    events: [],
    errors: [],
    states: [],
    get now() {
      return session.state();
    },
    get draft() {
      return session.state().controls?.draft();
    },
    send: (text) => session.command({ type: 'send', text }),
  };
  pages.push(page);
  session.connect();
  return page;
}

export function closePages(): void {
  for (const { session } of pages.splice(0)) session.close();
}

declare const beforeEach: (hook: () => void) => void;
declare const afterEach: typeof beforeEach;

export let gateway: FakeGateway;

/** Gives each test of the file a new `gateway`, and closes its pages afterwards. */
export function useGateway(): void {
  beforeEach(() => {
    gateway = new FakeGateway();
  });
  afterEach(() => {
    closePages();
    gateway.restore();
  });
}

/** The code that a promise is rejected with. */
export function codeOf(promise: Promise<unknown>): Promise<string> {
  return promise.then(
    () => 'accepted',
    (error: { code: string }) => error.code,
  );
}
