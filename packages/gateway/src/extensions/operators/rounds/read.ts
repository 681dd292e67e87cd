import type {
  Cost,
  InspectedStep,
  ModelCall,
  OfferedTool,
  PromptMessage,
  Run,
  RunEvent,
  RunRounds,
  Step,
} from '@agent-run/protocol';
import { userIdOf } from '../../../core/identity/tokens.ts';
import { note } from '../../../core/models/note.ts';
import type { Db } from '../../../core/store/database.ts';
import { readEvidence, readHistory, readRuns, type ThreadRow } from '../../../core/store/reads.ts';
import { runId } from '../../../core/threads/draft.ts';
import { shrink } from '../../../core/util/json.ts';
import { costOf, ownPrice, totalOf, type Prices } from '../prices.ts';
import { messageOf } from '../../../shared/prompts.ts';
import { pieceReader, type List, type StoredCall } from './pieces.ts';

const outputBytes = 100_000;

/** A call whose price was unknown gets the one that the config has by now. */
export async function readCalls(db: Db, thread: string, run: number, prices?: Prices): Promise<StoredCall[]> {
  const rows = await db
    .selectFrom('model_calls')
    .select('json')
    .where('thread', '=', thread)
    .where('run', '=', run)
    .orderBy('ticket')
    .orderBy('started_at')
    .orderBy('n')
    .execute();
  return rows.map(({ json }) => {
    const call = JSON.parse(json) as StoredCall;
    return { ...call, cost: call.cost ?? (ownPrice(prices, call.model) ? costOf(call.usage, prices) : null) };
  });
}

/** Not so for a run of an older version, or of an agent that is not the gateway's own model. */
const isWhole = (calls: StoredCall[]): boolean => calls[0]?.round === 1;

export const costOfRun = (calls: StoredCall[]): Cost =>
  totalOf([...calls.map(({ cost }) => cost), ...(isWhole(calls) ? [] : [null])]);

/** With each tool's own input and output, also where its user was shown less. */
export async function wholeSteps(db: Db, thread: string, steps: Step[]): Promise<Step[]> {
  const { sources } = await readEvidence(
    db,
    thread,
    steps.flatMap(({ cite }) => cite ?? []),
  );
  return steps.map((step) => {
    const source = sources.find(({ cite }) => cite === step.cite);
    return { ...step, input: source?.input ?? step.input, output: source?.output ?? step.output };
  });
}

async function stepsOf(db: Db, thread: string, { steps }: Run): Promise<InspectedStep[]> {
  return (await wholeSteps(db, thread, steps)).map((step) => {
    const {
      id,
      tool,
      description,
      state,
      cite,
      input,
      output: whole,
      error,
      skipped,
      startedAt,
      endedAt,
    } = step;
    const isLong = whole !== undefined && Buffer.byteLength(JSON.stringify(whole)) > outputBytes;
    const output = isLong ? shrink(whole, outputBytes) : whole;
    return {
      id,
      tool,
      description,
      state,
      cite,
      input,
      output,
      cut: isLong || undefined,
      error,
      skipped,
      startedAt,
      endedAt,
    };
  });
}

const isNote = ({ role, parts }: PromptMessage): boolean =>
  role === 'user' && parts.every((part) => part.type === 'text' && part.text.startsWith(note('')));

/** The history does not say where a run begins, so each run's goal is looked for after the one before. */
async function historyOf(db: Db, thread: string, run: number): Promise<PromptMessage[]> {
  const history = (await readHistory(db, thread)).map(messageOf);
  const starts = await db
    .selectFrom('events')
    .select('json')
    .where('thread', '=', thread)
    .where('run', '<=', run + 1)
    .where('json', 'like', '%"type":"run.started"%')
    .orderBy('seq')
    .execute();
  const places = new Map<string, number>();
  let from = 0;
  for (const event of starts.map(({ json }) => JSON.parse(json) as RunEvent)) {
    if (event.type !== 'run.started') continue;
    const isGoal = ({ role, parts }: PromptMessage, at: number): boolean =>
      at >= from && role === 'user' && parts.some((part) => part.type === 'text' && part.text === event.goal);
    const place = history.findIndex(isGoal);
    if (place < 0) continue;
    // What the gateway noted since the run before, such as a new day, was first sent with this goal.
    places.set(event.run, history.findLastIndex((each, at) => at < place && !isNote(each)) + 1);
    from = place + 1;
  }
  return history.slice(places.get(runId(run)) ?? history.length, places.get(runId(run + 1)));
}

export async function readRounds(
  db: Db,
  { id: thread, agent, user_id: owner }: ThreadRow,
  number: number,
  prices?: Prices,
): Promise<RunRounds | undefined> {
  const [run] = (await readRuns(db, thread, 1, number + 1)).runs;
  if (run?.id !== runId(number)) return undefined;
  const stored = await readCalls(db, thread, number, prices);
  const read = pieceReader(db, thread);

  /** Pieces of one kind, and a function that adds one and gives its place. */
  function listed<Piece>(): [Piece[], (digest: string) => Promise<number>] {
    const pieces: Piece[] = [];
    const places = new Map<string, number>();
    async function placeOf(digest: string): Promise<number> {
      if (!places.has(digest)) places.set(digest, pieces.push(await read<Piece>(digest)) - 1);
      return places.get(digest) as number;
    }
    return [pieces, placeOf];
  }
  const [instructions, instructionsAt] = listed<string>();
  const [tools, toolsAt] = listed<OfferedTool[]>();
  const [messages, messageAt] = listed<PromptMessage>();

  async function listAt(last: string): Promise<number[]> {
    const lists: string[][] = [];
    for (let digest: string | undefined = last; digest;) {
      const list: List = await read<List>(digest);
      lists.push(list.added);
      digest = list.before;
    }
    const places: number[] = [];
    for (const digest of lists.toReversed().flat()) places.push(await messageAt(digest));
    return places;
  }

  const calls: ModelCall[] = [];
  for (const { sent, reply, ...call } of stored) {
    calls.push({
      ...call,
      sent: {
        instructions: await instructionsAt(sent.instructions),
        tools: await toolsAt(sent.tools),
        messages: await listAt(sent.messages),
      },
      reply: reply ? await messageAt(reply) : undefined,
    });
  }
  return {
    agent,
    user: userIdOf(owner),
    calls,
    instructions,
    tools,
    messages,
    steps: await stepsOf(db, thread, run),
    history: isWhole(stored) ? undefined : await historyOf(db, thread, number),
    cost: costOfRun(stored),
  };
}
