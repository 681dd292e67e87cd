import { commandSchema, type Command, type Intent } from '@agent-run/protocol';
import { vi } from 'vitest';
import { submit } from '../../core/runs/commands/submit.ts';
import { Refusal } from '../../core/util/errors.ts';
import { Outage } from '../../core/store/outage.ts';
import { readThread } from '../../core/store/reads.ts';
import { settle, tick, tickUntil } from './clock.ts';
import { goOn, intentOf, message } from './intents.ts';
import { holdsAtRest, holdsInTheEnd } from './laws.ts';
import { Reader } from './reader.ts';
import { Injected, Record, thread, type Sent } from './record.ts';
import type { Action, Schedule } from './schedule.ts';
import { limits, World } from './world.ts';

const user = { id: 'u1', site: 'default', roles: [], claims: {}, visitor: false };

/** The user, and whoever runs the gateway. */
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
  }

  tell(intent: Intent = message(++this.#serial), id = `c${++this.#serial}`): void {
    const sent = { command: commandSchema.parse({ ...intent, id }), replies: [] };
    this.#record.sent.push(sent);
    this.#meanwhile(this.#deliver(sent));
  }

  async act(action: Action): Promise<void> {
    const { after, deed, pick } = action;
    if (after === 'rest') await this.rest();
    else if (after === 'step') await this.#untilStep();
    else for (let ticks = 0; ticks < after; ticks++) await tick();

    const { sent, state } = this.#record;
    const wakesAfterMs = [undefined, 0, 70, 600][action.choice % 4];
    const earlier = sent.at(-1 - (pick % Math.min(sent.length, 3))) as Sent;
    switch (deed) {
      case 'repeat':
        return this.#meanwhile(this.#deliver(earlier));
      case 'reuse_id':
        return this.tell(undefined, earlier.command.id);
      case 'cut':
        return this.reader.cut();
      case 'stall':
        return this.reader.stall(pick * 50);
      case 'wait_long': {
        const until = Date.now() + limits.approvalMs - 100 + pick * 40;
        return tickUntil(() => Date.now() >= until, 'a later time');
      }
      case 'drain':
        return this.#meanwhile(this.#world.restart());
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
        if (intent) this.tell(intent);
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
      const { run } = this.#record;
      if (!run || run.ended) return;
      if (turns > 200) throw new Error('The run never ends.');
      this.tell(goOn(run));
      await tick();
    }
  }

  #untilStep(): Promise<void> {
    return tickUntil(() => {
      const { run } = this.#record;
      if (!run || this.#underWay > 0) return false;
      if (run.ended || run.steps.some(({ state }) => state === 'running')) return true;
      const intent = goOn(run);
      if (intent) this.tell(intent);
      return false;
    }, 'a step runs or the run ends');
  }

  #meanwhile(work: Promise<void>): void {
    this.#underWay++;
    work.catch((error: unknown) => this.#record.surprises.push(error)).finally(() => this.#underWay--);
  }

  /** Sends the command again, under the same id, until a gateway accepts or refuses it. */
  async #deliver({ command, replies }: Sent): Promise<void> {
    for (let answered = false; !answered;) {
      answered = await Promise.race([
        this.#submit(command, replies),
        this.#world.current.gone.then(() => false),
      ]);
    }
    this.reader.wake();
  }

  async #submit(command: Command, replies: number[]): Promise<boolean> {
    try {
      const { seq } = await submit(this.#world.current.services, { thread, user, address: '', command });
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
    player.tell();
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
