// Writes a run as a file for `agent-run eval`.
import type { Approval, Rating, Run, Step } from '@agent-run/protocol';
import { answerOf, trustOf } from '@agent-run/protocol';
import { Document, visit, type ScalarTag } from 'yaml';
import type { Host } from '../../core/extension.ts';
import { readRuns, type ThreadRow } from '../../core/store/reads.ts';
import { runId } from '../../core/threads/draft.ts';
import { maskSecrets } from '../../core/tools/secrets.ts';
import { head, shrink } from '../../core/util/json.ts';
import { wholeSteps } from './rounds/read.ts';

/** The run, and so many before it as lead up to it. */
const mostTurns = 10;
const outputBytes = 2 * 1024 * 1024;
/** A longer result is one line of JSON, which is quick to write and leaves the file readable. */
const unfoldedChars = 1000;

/** Also what a tool has `reveal` for, and what the user typed: a file of cases ends up in a repository. */
const maskedJson = (value: unknown): string => maskSecrets(JSON.stringify(value ?? null), {});
const masked = <Value>(value: Value): Value => (value === undefined ? value : JSON.parse(maskedJson(value)));

class Json {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}
const asJson: ScalarTag = {
  tag: '!json',
  default: true,
  identify: (value) => value instanceof Json,
  resolve: (text) => text,
  stringify: ({ value }) => (value as Json).text,
};

const unlessEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.values(value).some((one) => one !== undefined) ? value : undefined;

/** On one line, so that no text can end the comment that it stands in. */
const quoted = (text: string): string => JSON.stringify(head(masked(text), 1000));

type Call = Pick<Step, 'tool' | 'input' | 'output' | 'error'>;

async function callsOf({ db }: Host, thread: string, { steps }: Run): Promise<Call[]> {
  const ended = steps.filter(({ state }) => state === 'done' || state === 'undone' || state === 'failed');
  // These do their work in the gateway, or cannot be stood in for.
  const canned = ended.filter(
    ({ source }) => source !== 'component' && source !== 'batch' && source !== 'backend',
  );
  return wholeSteps(db, thread, canned);
}

function resultOf({ tool, input, output = { ok: true }, error }: Call, notes: Set<string>): object {
  // A model seldom words a search the same way twice.
  const when = { input: tool === 'search_knowledge' ? undefined : unlessEmpty(masked(input ?? {})) };
  if (error) return { ...when, error: masked(error.message) };
  let json = JSON.stringify(output);
  if (json.length > outputBytes) {
    notes.add(`A result of ${tool} was too large, and only its start is here.`);
    json = JSON.stringify(shrink(output, outputBytes));
  }
  json = maskSecrets(json, {});
  return { ...when, output: json.length > unfoldedChars ? new Json(json) : JSON.parse(json) };
}

/** Only what differs from approving, which a case does by itself. */
function decisionOf(run: Run, { step, decision, reason, edited, input, cause }: Approval): object[] {
  const tool = run.steps.find(({ id }) => id === step)?.tool;
  if (decision === 'rejected') return [{ tool, reject: reason?.trim() || true }];
  if (edited) return [{ tool, edit: input }];
  const say = cause === 'message' && run.messages[0]?.text;
  return say ? [{ tool, say }] : [];
}

function turnOf(run: Run, calls: Call[], notes: Set<string>): object {
  const approvals = run.approvals.filter(({ undo }) => !undo).flatMap((one) => decisionOf(run, one));
  const replies = run.questions.flatMap(({ decision, value }) => (decision === 'answered' ? [value] : []));
  const byTool = Map.groupBy(calls, ({ tool }) => tool);
  const results = [...byTool].map(([tool, own]) => [tool, own.map((call) => resultOf(call, notes))]);
  for (const { name } of run.files ?? []) notes.add(`${quoted(name)} was attached. Add it with "attach".`);
  if (!approvals.some((one) => 'say' in one))
    for (const { text } of run.messages)
      notes.add(`The user wrote ${quoted(text)} meanwhile. Add it with "during".`);
  return {
    ...masked({ say: run.goal, reply: unlessEmpty(replies), approvals: unlessEmpty(approvals) }),
    results: unlessEmpty(Object.fromEntries(results)),
  };
}

function invitation(run: Run): string[] {
  const rated = ({ rating, comment }: Rating): string =>
    `The user rated it thumbs ${rating}${comment ? `: ${quoted(comment)}` : '.'}`;
  return [
    ...(run.earlierRatings ?? []).flatMap((earlier) => [
      `An earlier answer was: ${quoted(earlier.answer ?? '')}`,
      rated(earlier),
    ]),
    `The answer was: ${quoted(answerOf(run)?.text ?? '')}`,
    ...(run.feedback ? [rated(run.feedback)] : []),
    'Say what should happen. Remove the "#" before a line, and edit it:',
  ];
}

/** What happened, as expectations. They are commented out, since it may be the very thing that was wrong. */
const expectationsOf = (run: Run, calls: Call[]): string[] => [
  'answer: { includes: "what it should say" }',
  `calls: ${maskedJson(calls.map(({ tool, input }) => ({ tool, input })))}`,
  `trust: ${trustOf(run) ?? 'none'}`,
];

export async function writeCase(host: Host, row: ThreadRow, number: number): Promise<string | undefined> {
  const { runs } = await readRuns(host.db, row.id, mostTurns, number + 1);
  const last = runs.at(-1);
  const state = await host.loadThread(row.id);
  if (!state || last?.id !== runId(number)) return undefined;
  const { user, told } = state.work;
  const notes = new Set<string>();
  if (number > mostTurns) notes.add(`Only the last ${mostTurns} messages of the conversation are here.`);
  if (told.context) notes.add('The page supplied a context. Add what the case needs of it with "context".');
  if (!host.settings.agents.get(row.agent)?.definition.model)
    notes.add('This agent runs on another server. Add "live: true" to let the case reach it.');

  const turns: object[] = [];
  let calls: Call[] = [];
  for (const run of runs) {
    calls = await callsOf(host, row.id, run);
    turns.push(turnOf(run, calls, notes));
    if (run.undoAll && run !== last) turns.push({ press: 'undo' });
  }

  const { instructions, answers, sources, excluded } = await host.content(row.agent, row.site, user.trial);
  const { id, roles, claims, site, visitor } = user;
  const about = masked({
    agent: row.agent,
    user: {
      ...(visitor ? { visitor } : { id, roles: unlessEmpty(roles) }),
      // A thread of an older version has none.
      claims: unlessEmpty({ ...claims }),
      site: site === host.settings.defaultSite.name ? undefined : site,
    },
    published: unlessEmpty({
      instructions: instructions?.trim() || undefined,
      answers: unlessEmpty(
        answers.map(({ question, answer, url }) => ({ question, answer, url: url || undefined })),
      ),
      sources: unlessEmpty(sources),
      excluded: unlessEmpty(excluded),
    }),
  });
  const name = `${head(masked(last.goal).replaceAll(/\s+/g, ' ').trim(), 60)} (${row.id.slice(0, 8)} ${last.id})`;
  const document = new Document(
    { ...about, cases: [{ name, turns }] },
    { customTags: [asJson], aliasDuplicateObjects: false },
  );
  visit(document, {
    Scalar(_, scalar) {
      // A file of cases takes bare curly quotes for a slip of the keyboard.
      if (typeof scalar.value === 'string' && /^[“‘„]/.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  const commented = (lines: string[], mark: string): string =>
    lines.map((line) => `${mark}${line}\n`).join('');
  const heading = [
    'Run this with: agent-run eval FILE',
    "It holds a user's words and your tools' results. Read it before you share it.",
    ...notes,
  ];
  // The file ends inside the last turn, whose fields are indented by eight.
  const inTurn = ' '.repeat(8);
  return (
    commented(heading, '# ') +
    document.toString({ lineWidth: 0 }) +
    commented(invitation(last), `${inTurn}# `) +
    // With no space, which would be left behind and spoil the indentation.
    commented(expectationsOf(last, calls), `${inTurn}#`)
  );
}
