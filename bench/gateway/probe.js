// Loaded into each contestant, to say what it has used.
import { getHeapStatistics } from 'node:v8';

/** @param {NodeJS.CpuUsage} usage */
const cpuOf = ({ user, system }) => user + system;
let [last, longest, heap] = [0, 0, 0];

/** The longest turn of the event loop, in CPU time, so that a busy machine does not add to it. */
function watch() {
  const now = cpuOf(process.threadCpuUsage());
  if (last) longest = Math.max(longest, now - last);
  heap = Math.max(heap, getHeapStatistics().used_heap_size);
  last = now;
}

process.on('disconnect', () => process.exit());
process.on('message', (question) => {
  if (question === 'watch') setInterval(watch, 1).unref();
  process.send?.({
    cpuMicros: cpuOf(process.cpuUsage()),
    peakMb: process.resourceUsage().maxRSS / 1024,
    peakHeapMb: heap / 2 ** 20,
    longestTurnMs: longest / 1000,
  });
});
