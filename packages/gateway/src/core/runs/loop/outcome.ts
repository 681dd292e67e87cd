// What the model, the browser and the checks each get of a tool's result.
import { hash } from 'node:crypto';
import type { FieldsOf } from '@agent-run/protocol';
import { fileReference } from './attachments.ts';
import { keepImage } from '../../files/images.ts';
import { countBytes } from '../../identity/quotas.ts';
import { isRecord, shrink, toJson } from '../../util/json.ts';
import { inTurns, parseInSlices, writeInSlices, type Work } from '../../util/slices.ts';
import { packResult } from '../../store/evidence.ts';
import type { Draft } from '../../threads/draft.ts';
import { within } from '../../util/deadline.ts';
import { Rich } from '../../tools/results.ts';
import { masked, type Written } from '../../tools/secrets.ts';
import type { Authorised } from '../../tools/authorise.ts';
import { undoLabelOf, type ReadyTool } from '../../tools/tool.ts';
import { digestOf, dropRequests, storedCall, settleRun, type StepCall } from './calls.ts';
import { readingOf } from './reading.ts';
import { lookupOf, type TaskContext } from './task.ts';
import { makeUndoable } from './undo.ts';
import { notes } from './wording.ts';

const mostImages = 4;
const manyRows = 20_000;

function* written(value: unknown): Work<Written> {
  const json = yield* writeInSlices(value);
  return { json, plain: yield* parseInSlices(json) };
}

/** The tool has done its work by now, so a result that cannot be kept is no failure. */
function* serialise({ services, log }: TaskContext, tool: ReadyTool, output: unknown): Work<Written> {
  const { outputBytes } = services.settings.limits;
  try {
    const whole = yield* written(output);
    if (Buffer.byteLength(whole.json) <= outputBytes) return whole;
    return yield* written({
      note: 'The result was too large, and this is only its start. Totals over it are incomplete.',
      result: shrink(whole.plain, outputBytes),
    });
  } catch (error) {
    log('error', "A tool's result cannot be written as JSON.", { tool: tool.name, error });
    return yield* written('The tool ran, but its result could not be read.');
  }
}

/** A visitor sees more than a step's label only where the tool says what. */
export const isShown = (
  { user }: Pick<TaskContext, 'user'>,
  { definition, needsPage, component }: ReadyTool,
): boolean => !user.visitor || !!definition.show || !!component || !!needsPage;

export const showsExtras = (context: TaskContext, tool: ReadyTool): boolean =>
  isShown(context, tool) && !(tool.definition.show && tool.hasForeignExtras);

async function shown(
  context: TaskContext,
  tool: ReadyTool,
  output: unknown,
  kept: Written,
): Promise<Pick<FieldsOf<'step.finished'>, 'output' | 'cut'>> {
  const { definition } = tool;
  const { limits } = context.services.settings;
  if (!isShown(context, tool)) return {};
  try {
    const picked = definition.show
      ? await within(limits.toolMs, context.signal, () => definition.show?.(output))
      : kept.plain;
    if (picked === undefined || picked === null) return {};
    const { json, plain } = definition.show
      ? await inTurns(masked(await inTurns(written(picked)), definition))
      : kept;
    if (Buffer.byteLength(json) <= limits.shownBytes) return { output: plain };
    return { output: shrink(plain, limits.shownBytes), cut: true };
  } catch (error) {
    context.log('error', "A tool's show() failed, so nothing is shown.", { tool: tool.name, error });
    return {};
  }
}

/** A quick guess, from the lists near its top. */
function isLarge(value: unknown, depth = 4): boolean {
  if (Array.isArray(value)) return value.length > manyRows;
  return depth > 0 && isRecord(value) && Object.values(value).some((item) => isLarge(item, depth - 1));
}

let largeInLine: Promise<unknown> = Promise.resolve();

/** Gives the change that ends the step as done. A result is in memory several times over meanwhile, so large ones take turns. */
export const succeedWith: typeof keep = (context, call, authorised, result) => {
  const start = (): Promise<(draft: Draft) => void> => keep(context, call, authorised, result);
  if (!isLarge(result)) return start();
  const kept = largeInLine.then(start);
  largeInLine = kept.then(
    () => {},
    () => {},
  );
  return kept;
};

async function keep(
  context: TaskContext,
  call: StepCall,
  { tool, value }: Authorised,
  result: unknown,
): Promise<(draft: Draft) => void> {
  const { limits } = context.services.settings;
  const { step, cite, input } = call;
  const { output, extras } = result instanceof Rich ? result : new Rich(result, {});
  // Only the tool's own undo gets the result with its secrets.
  const unmasked = await inTurns(serialise(context, tool, output));
  const { json, plain } = await inTurns(masked(unmasked, tool.definition));
  const forBrowser = await shown(context, tool, output, { json, plain });
  const named =
    tool.component &&
    !tool.onlyShows &&
    forBrowser.output !== undefined &&
    (await context.agent.view?.(tool.component, forBrowser.output));
  const withExtras = showsExtras(context, tool);
  const whole = (withExtras ? extras.views : undefined) ?? (named ? [named] : undefined);
  const views = whole?.map((view) => ({ ...view, props: shrink(view.props, limits.shownBytes) }));
  const cut = forBrowser.cut || (views && toJson(views) !== toJson(whole)) || undefined;
  const undoLabel = undoLabelOf(tool, { input: value, output: plain }, context.log);
  const reading = await readingOf(context, tool, cite, { json, plain });
  const evidence = await packResult(
    {
      cite,
      tool: tool.name,
      succeeded: true,
      input,
      outline: reading.outline,
      excerpt: reading.excerpt,
      shown: forBrowser.output === undefined ? 'none' : tool.definition.show ? 'picked' : 'all',
      picked: tool.definition.show && forBrowser.output,
    },
    tool.provesNothing ? 'null' : json,
  );
  const fingerprint = hash('sha256', json);

  return (draft) => {
    const { unknownWrites } = draft.work;
    draft.work.unknownWrites &&= unknownWrites?.filter((write) => write.call !== digestOf(call));
    const images = (extras.images ?? [])
      .slice(0, mostImages)
      .flatMap((image) => keepImage(draft, image, limits) ?? []);
    const undoUntil =
      call.write && tool.definition.undo && !extras.irreversible
        ? makeUndoable(draft, lookupOf(context, step), input, unmasked.json)
        : undefined;
    dropRequests(draft, storedCall(draft, call));
    draft.emit({
      type: 'step.finished',
      step,
      ...forBrowser,
      cut,
      views,
      images: withExtras && images.length > 0 ? images.map(({ id }) => id) : undefined,
      undoUntil,
      undoLabel,
    });
    draft.addStoredEvidence(evidence);
    if (context.user.visitor)
      draft.writes.push((db) => countBytes(db, limits, context.user, Buffer.byteLength(json)));
    if (extras.claims) draft.work.run.claims.push(extras.claims);
    const caveat = typeof tool.caveat === 'function' ? tool.caveat(output) : tool.caveat;
    const text = caveat ? `${reading.text}\n${caveat}` : reading.text;
    settleRun(draft, storedCall(draft, call), { text }, fingerprint);
    if (images.length > 0)
      draft.work.notes.push([{ type: 'text', text: notes.images(cite) }, ...images.map(fileReference)]);
  };
}
