import { commandSchema, openApprovals, type CommandOf, type Intent, type Run } from '@agent-run/protocol';
import { vi } from 'vitest';
import { submit } from '../../core/runs/commands/submit.ts';
import { storeUpload } from '../../core/files/upload.ts';
import { Refusal } from '../../core/util/errors.ts';
import { Outage } from '../../core/store/outage.ts';
import { readThread } from '../../core/store/reads.ts';
import { settle, tick, tickUntil } from './clock.ts';
import { goOn, intentOf, message } from './intents.ts';
import { holdsAtRest, holdsInTheEnd } from './laws.ts';
import { runInTab } from './page.ts';
import { Reader } from './reader.ts';
import { Injected, Record, thread, type Sent } from './record.ts';
import type { Action, Schedule } from './schedule.ts';
import { approver, table } from './tools.ts';
import { limits, World } from './world.ts';

const user = { id: 'u1', site: 'default', roles: [], claims: {}, visitor: false };
const staff = { ...user, id: 'u2', roles: [approver] };

const { A, B } = table.columns;
const csv = Buffer.from(['A,B', ...A.map((n, index) => `${n},${B[index]}`)].join('\n'));

const goals = {
  step: (run: Run) => !run.pause && run.steps.some(({ state }) => state === 'running'),
  approval: (run: Run) => openApprovals(run).length > 0,
  end: () => false,
};

interface Telling {
  id?: string;
  /** Staff send what is the user's to send, or the user what is theirs. */
  wrongPerson?: boolean;
}

/** The user, their page, staff, and whoever runs the gateway. */
class Player {
  readonly reader: Reader;
  readonly #world: World;
  readonly #record: Record;
  #underWay = 0;
  #serial = 0;

  constructor(world: World, record: Record) {
    this.#world = world;
    this.#record = record;
    this.reader = new Reader(world, record);
    record.onEvent = (event) => {
      if (event.type !== 'tool.requested') return;
      const inTab = () => runInTab(world.backend, event, (intent) => this.#ask(intent));
      Promise.all([inTab(), inTab()]).catch((error: unknown) => record.surprises.push(error));
    };
  }

  /** The first message, with the table. */
  async begin(): Promise<void> {
    const { store, settings, fileReader } = this.#world.current.services;
    const { id } = await storeUpload(store.db, fileReader!, settings.limits, user, table.name, csv);
    this.tell({ ...message(++this.#serial), files: [id] } as Intent);
  }

  tell(intent: Intent = message(++this.#serial), options?: Telling): void {
    void this.#ask(intent, options);
  }

  /** Resolves to whether the command was accepted. */
  async #ask(
    intent: Intent,
    { id = `c${++this.#serial}`, wrongPerson = false }: Telling = {},
  ): Promise<boolean> {
    const isForStaff = this.#record.state.runs
      .flatMap(({ approvals }) => approvals)
      .some((one) => one.approver && one.id === (intent as CommandOf<'approve'>).approval);
    const byStaff = (isForStaff && intent.type !== 'withdraw') !== wrongPerson;
    const sent: Sent = { command: commandSchema.parse({ ...intent, id }), byStaff, replies: [] };
    this.#record.sent.push(sent);
    await this.#meanwhile(this.#deliver(sent));
    return sent.replies.length > 0;
  }

  async act(action: Action): Promise<void> {
    const { after, deed, pick } = action;
    if (after === 'rest') await this.rest();
    else if (typeof after === 'string') await this.#goOnUntil(after);
    else for (let ticks = 0; ticks < after; ticks++) await tick();

    const { sent, state } = this.#record;
    const wakesAfterMs = [undefined, 0, 70, 600][action.choice % 4];
    const earlier = sent.at(-1 - (pick % Math.min(sent.length, 3))) as Sent;
    switch (deed) {
      case 'repeat':
        return void this.#meanwhile(this.#deliver(earlier));
      case 'reuse_id':
        return this.tell(undefined, { id: earlier.command.id });
      case 'approve_and_send':
      case 'approve_and_reprice':
        await this.act({ ...action, after: 'approval', deed: 'approve' });
        return this.act({
          ...action,
          after: pick % 4,
          deed: deed === 'approve_and_send' ? 'send' : 'reprice',
        });
      case 'end_and_undo':
        return this.act({ ...action, after: 'end', deed: 'undo' });
      case 'end_and_redo':
        return this.act({ ...action, after: 'end', deed: pick % 2 ? 'edit_message' : 'retry_answer' });
      case 'reprice':
        this.#world.backend.price++;
        return;
      case 'cut':
        return this.reader.cut();
      case 'stall':
        return this.reader.stall(pick * 50);
      case 'wait_long': {
        const until = Date.now() + limits.approvalMs - 100 + pick * 40;
        return tickUntil(() => Date.now() >= until, 'a later time');
      }
      case 'drain':
        return void this.#meanwhile(this.#world.restart());
      case 'crash_now':
        return this.#world.crash(wakesAfterMs);
      case 'crash':
      case 'crash_after_commit':
      case 'lose_commit':
      case 'lose_reply':
        this.#world.mishaps.push({ kind: deed, skip: pick % 6, wakesAfterMs, outage: pick >= 12 });
        return;
      default: {
        const intent = intentOf(action, state.runs, ++this.#serial);
        if (intent) this.tell(intent, { wrongPerson: 'approval' in intent && action.choice >= 56 });
      }
    }
  }

  /** Waits until every command has its reply, nothing is at work and the stream has said so. */
  async rest(): Promise<void> {
    const { db } = this.#world.store;
    const quiet = async () =>
      this.#underWay === 0 && !this.reader.reading && (await readThread(db, thread))?.activity !== 'working';
    await tickUntil(quiet, 'the run ends or waits for a person, and its stream closes');
    holdsAtRest(this.#record);
  }

  /** Lets the last run end as a willing user would. */
  async seeThrough(): Promise<void> {
    for (let turns = 0; ; turns++) {
      await this.rest();
      const { run, state } = this.#record;
      const intent = run && goOn(state.runs);
      if (run?.ended && !intent) return;
      if (turns > 200) throw new Error('The run never ends.');
      this.tell(intent);
      await tick();
    }
  }

  #goOnUntil(goal: keyof typeof goals): Promise<void> {
    return tickUntil(() => {
      const { run, state } = this.#record;
      if (!run || this.#underWay > 0) return false;
      if (run.ended || goals[goal](run)) return true;
      const intent = goOn(state.runs);
      if (intent) this.tell(intent);
      return false;
    }, `the next ${goal}`);
  }

  async #meanwhile(work: Promise<void>): Promise<void> {
    this.#underWay++;
    await work.catch((error: unknown) => this.#record.surprises.push(error));
    this.#underWay--;
  }

  /** Sends the command again, under the same id, until a gateway accepts or refuses it. */
  async #deliver(sent: Sent): Promise<void> {
    for (let answered = false; !answered;) {
      answered = await Promise.race([this.#submit(sent), this.#world.current.gone.then(() => false)]);
    }
    this.reader.wake();
  }

  async #submit({ command, byStaff, replies }: Sent): Promise<boolean> {
    try {
      const { seq } = await submit(this.#world.current.services, {
        thread,
        user: byStaff ? staff : user,
        address: '',
        command,
      });
      replies.push(seq);
    } catch (error) {
      if (error instanceof Injected || error instanceof Outage) return false;
      if (!(error instanceof Refusal)) this.#record.surprises.push(error);
    }
    return true;
  }
}

/** Plays a schedule against the real loop and store, on fake timers, and throws if a law is broken. */
export async function play(schedule: Schedule): Promise<Record> {
  const record = new Record();
  const world = await World.create(schedule, record);
  const player = new Player(world, record);
  try {
    await player.begin();
    for (const action of schedule.actions) await player.act(action);
    await player.seeThrough();

    // One more run, with no more mishaps and no stalled gateway left, shows the model all of the history.
    world.mishaps.length = 0;
    const until = Date.now() + 2000;
    await tickUntil(() => Date.now() >= until, 'a later time');
    await player.seeThrough();
    player.tell();
    await player.seeThrough();
    await holdsInTheEnd(schedule, record, world.store.db, player.reader.state);
    return record;
  } catch (cause) {
    const story = record.events.map(({ at: _at, ...event }) =>
      JSON.stringify(event, (key, value) => (key === 'schema' ? undefined : value)),
    );
    throw new Error(`${(cause as Error).message}\n\nThe events:\n${story.join('\n')}`, { cause });
  } finally {
    world.stop();
    player.reader.close();
    // The next schedule must find no timer of this one's.
    await settle();
    for (let ticks = 0; vi.getTimerCount() > 0 && ticks < 1000; ticks++) await tick();
    await world.store.close();
  }
}
