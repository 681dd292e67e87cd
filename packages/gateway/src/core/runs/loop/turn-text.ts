import type { Fault } from '@agent-run/protocol';
import { z } from 'zod';
import { within } from '../../util/deadline.ts';
import { FaultError } from '../../util/errors.ts';
import { readEvidence } from '../../store/reads.ts';
import type { Checker, Presented } from '../../trust/index.ts';
import type { Evidence } from '../../trust/types.ts';
import { attachedTexts } from './attachments.ts';
import type { TaskContext } from './task.ts';

/** The start of a formula, or of a citation that is spelt otherwise than `[^1]`. */
const SYNTAX = /\{|【|\[\^\d+(?:[^\]\d]|\]:)/;

const noInstructions: Fault = {
  kind: 'tool_error',
  message: 'The assistant could not be set up for you. Try again.',
};

/** What one turn's text is computed and checked against. Nothing is loaded until a text needs it. */
export class TurnText {
  /** Only the gateway's own model, and only with tools, is told of formulas. Anyone else's braces are text. */
  readonly hasFormulas: boolean;
  readonly #context: TaskContext;
  readonly #asked = new Set<number>();
  #instructions?: Promise<string | undefined>;
  #loaded?: { checker: Checker; evidence: Evidence };

  constructor(context: TaskContext, hasTools: boolean) {
    this.#context = context;
    this.hasFormulas = hasTools && !!context.agent.definition.model;
  }

  /** The agent's own, for this user. Without them the model is not called, since they may hold its limits. */
  instructions(): Promise<string | undefined> {
    return (this.#instructions ??= this.#readInstructions());
  }

  /** An editor's text takes the place of the config's, and follows what a function gives. */
  async #readInstructions(): Promise<string | undefined> {
    const { services, agent, user, signal, log } = this.#context;
    const { instructions } = agent.definition;
    const { instructions: edited } = await services.threads.retryOnOutage(() =>
      services.content(agent.id, user.site, user.trial),
    );
    if (typeof instructions !== 'function') return edited ?? instructions;
    const own = await within(services.settings.limits.toolMs, signal, async () =>
      z.string().parse(await instructions(user)),
    ).catch((error: unknown) => {
      signal.throwIfAborted();
      log('error', "An agent's instructions() failed.", { error });
      throw new FaultError(noInstructions);
    });
    return edited ? `${own}\n\n${edited}` : own;
  }

  /** Whether a reader may get something else than this text. */
  rewrites(text: string): boolean {
    return this.hasFormulas && SYNTAX.test(text);
  }

  /** The thread's evidence, with every result that `text` refers to. */
  async load(text: string): Promise<{ checker: Checker; evidence: Evidence }> {
    const { services, thread, work, signal } = this.#context;
    const cites = Array.from(text.matchAll(/\^(\d{1,9})/g), ([, cite]) => Number(cite));
    const has = (cite: number): boolean | undefined =>
      cite > work.last.cite ||
      this.#asked.has(cite) ||
      this.#loaded?.evidence.sources.some((source) => source.cite === cite);
    if (this.#loaded && cites.every(has)) return this.#loaded;

    const { db } = services.store;
    const { Checker } = await import('../../trust/index.ts');
    const since = work.run.calls.find(({ cite }) => cite)?.cite;
    // The model has been paid for this text, and without its evidence it would end unchecked.
    const evidence: Evidence = await services.threads.retryOnOutage(async () => {
      const read = await readEvidence(db, thread, [...new Set([...this.#asked, ...cites])], since);
      read.userWords.push(...(await attachedTexts(db, thread, services.settings.limits)));
      return read;
    });
    evidence.instructions = await this.instructions();
    for (const cite of cites) this.#asked.add(cite);
    return (this.#loaded = { evidence, checker: new Checker(evidence, { locale: work.locale, signal }) });
  }

  /** The text as it is read. If that cannot be made, the model's own stands. */
  async present(text: string, streaming = false): Promise<Presented> {
    try {
      if (this.rewrites(text)) return await (await this.load(text)).checker.present(text, streaming);
    } catch (error) {
      this.#context.signal.throwIfAborted();
      if (!streaming) this.#context.log('error', "An answer's formulas could not be computed.", { error });
    }
    return { text, formulas: [] };
  }
}
