/** So many pages in a row that say nothing new end a series, such as a calendar's months. */
const mostBarren = 25;

/** The same for each page of a series: `/events/2031/04`, or one path with any query. */
const shapeOf = (address: string): string => address.replace(/\?.*/, '?').replace(/(?<!%.?)\d+/g, '0');

/** What a relative link on a page that is served at any depth leads to. */
function repeatsItself(address: string): boolean {
  const segments = new URL(address).pathname.split('/').filter((segment) => /\D/.test(segment));
  return segments.length > 15 || segments.some((one) => segments.filter((other) => other === one).length > 3);
}

/** The addresses that are still to be read, in an order that keeps an endless series from crowding out the rest. */
export class Frontier {
  readonly #most: number;
  readonly #seen = new Set<string>();
  readonly #usual = new Set<string>();
  /** Those that a page of their own shape led to. */
  readonly #serial = new Set<string>();
  readonly #prints = new Set<string>();
  readonly #barren = new Map<string, number>();

  constructor(most: number) {
    this.#most = most;
  }

  get waiting(): number {
    return this.#usual.size + this.#serial.size;
  }

  add(address: string, from?: string): void {
    if (this.#seen.has(address) || this.#seen.size >= this.#most || (from && repeatsItself(address))) return;
    this.#seen.add(address);
    (from && shapeOf(from) === shapeOf(address) ? this.#serial : this.#usual).add(address);
  }

  /** `print` is the same for pages whose text differs only in its numbers, and absent for one without text. */
  note(address: string, print?: string): void {
    const shape = shapeOf(address);
    const isNew = !!print && this.#prints.size < this.#prints.add(print).size;
    this.#barren.set(shape, isNew ? 0 : (this.#barren.get(shape) ?? 0) + 1);
  }

  *[Symbol.iterator](): Generator<string> {
    while (this.waiting > 0) {
      for (const address of this.#usual) {
        this.#usual.delete(address);
        yield address;
      }
      for (const address of this.#serial) {
        this.#serial.delete(address);
        if ((this.#barren.get(shapeOf(address)) ?? 0) < mostBarren) yield address;
        if (this.#usual.size > 0) break;
      }
    }
  }
}
