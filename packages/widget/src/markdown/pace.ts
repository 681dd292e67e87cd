/** The time that one slice should take, in milliseconds. That is two tasks or more: its script, and its frame. */
const targetMs = 45;

/** Lets a long text in by slices, with a frame after each, so that input gets between. */
export class Pace {
  /** In characters. It follows what the device and this text allow. */
  slice = 2000;
  #next?: ReturnType<typeof setTimeout>;

  get waiting(): boolean {
    return !!this.#next;
  }

  /** Call before a slice is read. */
  thenRead(read: () => void): void {
    const start = performance.now();
    clearTimeout(this.#next);
    this.#next = setTimeout(() => {
      this.#next = undefined;
      const room = Math.min(targetMs / (performance.now() - start), 1.5);
      this.slice = Math.max(Math.round(this.slice * room), 1000);
      read();
    }, 17);
  }
}
