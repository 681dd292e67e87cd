import type { Run, Step } from '@agent-run/protocol';
import { property } from 'lit/decorators.js';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import type { RunScope } from '../../templates/scope.ts';
import { RunElement } from '../run-element.ts';
import type { BatchView } from './view.ts';

const loadView = () => import('./view.ts');

const isBatch = ({ source, state }: Step): boolean => source === 'batch' && state !== 'skipped';

/**
 * The rows of a batch: before its approval what would run, and then what became of each. By itself it shows the
 * thread's latest batch.
 * @tag agent-batch
 * @fires {CustomEvent<Intent>} agent-command - `revise` when the person changes how the file is read, and `retry`.
 * @csspart batch - All of it.
 * @csspart batch-heading - What the batch does.
 * @csspart batch-source - The file, sheet and columns that the rows come from.
 * @csspart batch-setting - One of those, with its name.
 * @csspart field - The control that changes it.
 * @csspart batch-sample - Text from the file, in the encoding that was guessed.
 * @csspart batch-question - Asks what a cell means that can be read in several ways.
 * @csspart choice - One of its readings.
 * @csspart batch-left-out - Also on the note that says what will not run, and why.
 * @csspart batch-facts - The number of rows to run, and their totals.
 * @csspart batch-filter - A count, which shows only its rows when pressed.
 * @csspart batch-filter-chosen - Also on the count whose rows are shown.
 * @csspart batch-rows - The area in which the rows scroll.
 * @csspart batch-header - The names of the columns.
 * @csspart batch-row - A row.
 * @csspart batch-row-problem - Also on a row that is invalid, has failed or has an unknown outcome.
 * @csspart batch-line - A row's line number, which opens the row.
 * @csspart batch-detail - The open row, whole.
 * @csspart batch-log - What the tool reported while it ran the open row.
 * @csspart batch-download - Saves the result file.
 * @csspart progress - How many rows have ended.
 * @csspart step-image - The tool's latest screenshot.
 * @csspart retry - Runs the failed rows again.
 * @csspart note - Says what will not run, or why the batch has paused.
 * @csspart error - Why the rows could not be loaded.
 * @csspart reload - Tries to load them again.
 */
export class AgentBatch extends RunElement {
  /** The batch's step, in `run`. */
  @property({ attribute: false }) step?: Step;

  readonly #module = new Lazy(this, loadView);
  #view?: BatchView;

  protected override get shownRun(): Run | undefined {
    return this.run ?? this.view?.thread.runs.findLast(({ steps }) => steps.some(isBatch));
  }

  protected override watched({ steps, approvals, pause }: Run): unknown[] {
    return [steps, approvals, pause];
  }

  protected override renderRun(scope: RunScope): unknown {
    const step = this.step ?? scope.run.steps.findLast(isBatch);
    return (
      step &&
      this.#module.render(scope.t, ({ BatchView }) =>
        (this.#view ??= new BatchView(this)).render(step, scope),
      )
    );
  }
}

define('agent-batch', AgentBatch);
