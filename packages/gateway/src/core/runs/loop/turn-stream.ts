import type { EventOf, PlannedStep } from '@agent-run/protocol';
import { Allow, parse } from 'partial-json';
import type { TurnRequest } from '../../models/types.ts';
import type { Draft } from '../../threads/draft.ts';
import { plainName, type ReadyTool } from '../../tools/tool.ts';
import { outlineSoFar, type Outline } from './builtins.ts';
import { clearPart, currentPart, currentText } from './lifecycle.ts';
import { paced, type Pacer } from './pace.ts';
import { newStep, openSteps, replan, setOpenSteps } from './plan.ts';
import type { TaskContext } from './task.ts';
import type { TurnText } from './turn-text.ts';

type Wait = Parameters<TurnRequest['onRetry']>[0];

/** Turns a model call's text and plan into events while they stream. */
export class TurnStream {
  /** The open steps as they were before a streamed plan replaced them. */
  earlier?: PlannedStep[];
  readonly #context: TaskContext;
  readonly #tools: Map<string, ReadyTool>;
  readonly #pacer: Pacer = paced(() => (this.#flushing = this.#flush()));
  /** Text that is not stored yet. */
  #text = '';
  /** All of the attempt's text. Once it may hold a formula, what is stored is made from this instead. */
  #whole = '';
  #rewritten = false;
  #ending = '';
  readonly #turnText: TurnText;
  #plan?: string;
  #shownSteps = 0;
  /** Tools with a component that the model has begun to call: their skeletons show while it types. */
  #named: ReadyTool[] = [];
  #wait?: Wait;
  #loading = false;
  #last?: EventOf<'text.delta'>;
  #flushing?: Promise<void>;

  constructor(context: TaskContext, tools: Map<string, ReadyTool>, text: TurnText) {
    this.#turnText = text;
    this.#context = context;
    this.#tools = tools;
  }

  onText = (text: string): void => {
    this.#text += text;
    this.#whole += text;
    this.#ending = this.#ending.slice(-16) + text;
    this.#rewritten ||= this.#turnText.rewrites(this.#ending);
    this.#pacer.poke();
  };

  onCallInput = (name: string, json: string): void => {
    const tool = this.#tools.get(name);
    if (tool?.component && !this.#named.includes(tool)) {
      this.#named.push(tool);
      this.#pacer.poke();
    }
    // A step is whole only once its object has closed.
    if (name !== 'plan' || !json.includes('}')) return;
    this.#plan = json;
    this.#pacer.poke();
  };

  onLoading = (loading: boolean): void => {
    if (loading === this.#loading) return;
    this.#loading = loading;
    this.#pacer.poke();
  };

  onRetry = (wait: Wait): void => {
    this.#text = this.#whole = '';
    this.#rewritten = false;
    this.#plan = undefined;
    this.#shownSteps = 0;
    this.#named = [];
    this.#wait = wait;
    this.#pacer.poke();
  };

  /** Resolves when no flush is under way any more. */
  async stop(): Promise<void> {
    this.#pacer.stop();
    await this.#flushing?.catch(() => {});
  }

  /** Brings the part to the turn's whole text, and stores it as one event. */
  finish(draft: Draft, text: string): void {
    const shown = currentText(draft);
    const offset = text.startsWith(shown) ? shown.length : 0;
    const last = text === shown ? this.#last : this.#write(draft, offset, text.slice(offset));
    if (last) draft.fold(last, text);
    draft.work.last.part++;
  }

  /** What a call that failed had written so far. */
  abandon(draft: Draft): void {
    if (this.#wait) clearPart(draft);
    if (this.#text && !this.#rewritten)
      this.#write(draft, currentText(draft).length, this.#text.toWellFormed());
  }

  /** A text that stops short of what is shown only holds back its end. */
  #catchUp(draft: Draft, text: string): EventOf<'text.delta'> | undefined {
    const shown = currentText(draft);
    if (shown.startsWith(text)) return undefined;
    const offset = text.startsWith(shown) ? shown.length : 0;
    return this.#write(draft, offset, text.slice(offset));
  }

  #write(draft: Draft, offset: number, text: string): EventOf<'text.delta'> {
    return draft.emit({ type: 'text.delta', part: currentPart(draft), offset, text });
  }

  #outline(): Outline {
    const json = this.#plan;
    this.#plan = undefined;
    const { planSteps } = this.#context.services.settings.limits;
    // The partial parser is slow on deep nesting, and no real plan has this many brackets.
    if (!json || json.split(/[[{]/).length > 3 * planSteps) return [];
    try {
      return outlineSoFar(parse(json, Allow.OBJ | Allow.ARR)).slice(0, planSteps);
    } catch {
      // Arguments that are not JSON are dealt with when the call is whole.
      return [];
    }
  }

  async #flush(): Promise<void> {
    const wait = this.#wait;
    // Half a surrogate pair waits for its other half.
    const whole = this.#text.length - Number(/[\ud800-\udbff]/.test(this.#text.slice(-1)));
    const text = this.#text.slice(0, whole);
    const outline = this.#outline();
    const grown = outline.length > this.#shownSteps;
    if (grown) this.#shownSteps = outline.length;

    const held = this.#text.length - whole;
    const presented =
      text &&
      this.#rewritten &&
      (await this.#turnText.present(this.#whole.slice(0, this.#whole.length - held), true));
    const written = await this.#context.change((draft) => {
      const loading = this.#loading;
      if (loading !== !!draft.run?.loading) draft.emit({ type: 'model.loading', loading });
      if (wait) {
        clearPart(draft);
        if (this.earlier) setOpenSteps(draft, this.earlier);
        draft.emit({ type: 'model.waiting', ...wait });
      }
      let delta: EventOf<'text.delta'> | undefined;
      if (presented) delta = this.#catchUp(draft, presented.text);
      else if (text) delta = this.#write(draft, currentText(draft).length, text);
      if (grown) replan(draft, outline, this.#tools, (this.earlier ??= openSteps(draft)));
      for (const tool of this.#named) {
        const open = openSteps(draft);
        if (open.some((step) => step.tool === tool.name)) continue;
        this.earlier ??= open;
        setOpenSteps(draft, [...open, newStep(draft, tool, plainName(tool.name))]);
      }
      return delta;
    });
    // Only once it is stored: the seq of a delta that was not goes to another event, which folding would overwrite.
    this.#last = written ?? this.#last;
    // Given up only once it is stored. If a retry came meanwhile, the text is already another attempt's.
    if (this.#wait !== wait) return;
    this.#wait = undefined;
    this.#text = this.#text.slice(whole);
  }
}
