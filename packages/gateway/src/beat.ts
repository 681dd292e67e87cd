// One beat for all runs, so that their text is stored in one transaction.
const beatMs = 50;

type Callback = () => void;
const due = { read: new Set<Callback>(), write: new Set<Callback>() };
let timer: NodeJS.Timeout | undefined;

function call(phase: keyof typeof due): void {
  const callbacks = due[phase];
  due[phase] = new Set();
  for (const callback of callbacks) callback();
}

function beat(): void {
  timer = undefined;
  call('read');
  // What was read has passed through the providers by then, and so does not wait for a second beat.
  setImmediate(call, 'write');
}

export function onNextBeat(phase: keyof typeof due, callback: Callback): void {
  due[phase].add(callback);
  timer ??= setTimeout(beat, beatMs - (Date.now() % beatMs));
}
