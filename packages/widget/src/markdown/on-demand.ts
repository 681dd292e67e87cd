const wanted = new Set<OnDemand<unknown>>();

/** A module for syntax that most answers lack. Until it has arrived, such syntax is drawn as a guess. */
class OnDemand<Module> {
  module?: Module;
  readonly #import: () => Promise<Module>;

  constructor(load: () => Promise<Module>) {
    this.#import = load;
  }

  /** The module if it is there. If not, `loadWanted` fetches it. */
  need(): Module | undefined {
    if (!this.module) wanted.add(this);
    return this.module;
  }

  async load(): Promise<void> {
    this.module = await this.#import();
  }
}

/** marked, and the names of entities. */
export const fullLexer = new OnDemand(() => import('./full-lexer.ts'));

/**
 * Links, images, code blocks, formulas, entities, task lists, long tables and paragraphs, the look of
 * quotations, rules and what is not proven, and Latin text within right-to-left text.
 */
export const extras = new OnDemand(() => import('./extras/index.ts'));

/** Loads what was missed since the last call, and calls `then` for each. If that fails the guess stays, which has all the words. */
export function loadWanted(then: () => void): void {
  for (const each of wanted) each.load().then(then, () => {});
  wanted.clear();
}
