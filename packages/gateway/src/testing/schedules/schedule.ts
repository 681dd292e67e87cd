// All that chance decides in one test of the loop, as plain data, so that a failure shrinks to a short story.
import * as fc from 'fast-check';

/** Picks by weight. Shrinking goes towards the first. */
function weighted<const Name extends string>(weights: Record<Name, number>): fc.Arbitrary<Name> {
  const names = Object.entries<number>(weights).flatMap(([name, weight]) => Array<string>(weight).fill(name));
  return fc.nat(names.length - 1).map((index) => names[index] as Name);
}

const list = <Item>(item: fc.Arbitrary<Item>, maxLength: number): fc.Arbitrary<Item[]> =>
  fc.array(item, { maxLength, size: 'max' });

const record = <Shape>(shape: { [Key in keyof Shape]: fc.Arbitrary<Shape[Key]> }): fc.Arbitrary<Shape> =>
  fc.record(shape, { noNullPrototype: true });

/**
 * `look` and `peek` read, and `peek` asks first. `put` is idempotent, `set` can be restored and `mail` compensated.
 * `set` and `refund` show facts, `refund` is for staff to approve, and `fill` runs in the page.
 */
const toolName = weighted({
  look: 5,
  pay: 3,
  set: 5,
  put: 2,
  mail: 1,
  refund: 4,
  fill: 3,
  pay_batch: 2,
  set_batch: 3,
  refund_batch: 1,
  peek: 1,
  nothing: 1,
});

const call = record({
  tool: fc.oneof({ arbitrary: toolName, weight: 9 }, { arbitrary: fc.constant('ask' as const), weight: 1 }),
  quirk: weighted({ none: 14, same_input: 3, invalid: 1, cut_off: 1, doubled: 1, same_id: 1 }),
});

const reply = record({
  text: list(fc.string({ unit: 'binary', maxLength: 3 }), 3),
  plan: fc.option(list(toolName, 3), { freq: 2, nil: undefined }),
  calls: list(call, 3),
  /** In place of those calls it makes again the ones that were held or cut off, or that an edit or a retry follows. */
  insists: fc.constantFrom(false, true, true),
  /** Between pieces. Text is stored every 50 ms. */
  gapMs: fc.constantFrom(0, 30, 60),
  ending: weighted({ clean: 20, cut: 2, overloaded: 1, rate_limit: 1, refused: 1, stall: 1, length: 1 }),
});

const fate = record({
  outcome: weighted({ succeeds: 5, throws: 3, refuses: 1, hangs: 2 }),
  ms: fc.constantFrom(0, 20, 120),
});

const deed = weighted({
  // Whatever the run is waiting for.
  go_on: 16,
  // Any other command that is possible just then.
  meddle: 26,
  send: 4,
  edit_message: 2,
  approve: 2,
  edit: 2,
  revise: 2,
  remember: 2,
  reject: 1,
  review: 2,
  reply: 1,
  claim: 1,
  retry: 3,
  retry_answer: 2,
  skip: 2,
  withdraw: 1,
  withdraw_request: 1,
  // An approval, and at once a message or other facts.
  approve_and_send: 7,
  approve_and_reprice: 4,
  reprice: 3,
  pause: 2,
  resume: 1,
  stop: 2,
  undo: 3,
  end_and_undo: 6,
  end_and_redo: 6,
  accept: 1,
  feedback: 1,
  // An earlier command again, as it was or with another body.
  repeat: 3,
  reuse_id: 1,
  // The stream's reader.
  cut: 2,
  stall: 1,
  wait_long: 2,
  // The gateway.
  crash_now: 4,
  crash: 5,
  crash_after_commit: 5,
  drain: 2,
  lose_commit: 3,
  lose_reply: 3,
});

const action = record({
  /** Timers that fire first: none makes it concurrent with the action before. `rest` waits until nothing is at work, and the others say yes to everything until a `step` runs, an `approval` is open or the run has come to its `end`. */
  after: fc.oneof(
    { arbitrary: fc.constant('rest' as const), weight: 2 },
    { arbitrary: fc.constant('step' as const), weight: 2 },
    { arbitrary: fc.constant('approval' as const), weight: 1 },
    { arbitrary: fc.constant('end' as const), weight: 1 },
    { arbitrary: fc.constant(0), weight: 1 },
    { arbitrary: fc.nat(14), weight: 3 },
  ),
  deed,
  /** Which target, which variant, or how many commits from now. */
  pick: fc.nat(23),
  /** Which command `meddle` gives. */
  choice: fc.nat(59),
});

export const schedules = record({
  review: fc.boolean(),
  maxRounds: fc.constantFrom(8, 2),
  replies: list(reply, 14),
  fates: list(fate, 16),
  /** How long `allow`, `preview` and the page take, in turn. */
  lags: list(fc.constantFrom(0, 0, 10, 40, 150), 5),
  /** The turns at which a tool's `allow` says no. */
  denied: list(fc.nat(30), 2),
  actions: list(action, 32),
});

type Value<Source> = Source extends fc.Arbitrary<infer Item> ? Item : never;
export type Schedule = Value<typeof schedules>;
export type Reply = Value<typeof reply>;
export type Fate = Value<typeof fate>;
export type Action = Value<typeof action>;
