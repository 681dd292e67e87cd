import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { bin } from '../../scripts/lib/paths.ts';

/** Runs the built CLI. Its peak memory is sampled: the system's own figure starts at the parent's size. */
export async function cli(...args: string[]): Promise<{ peakMb: number; cpuMs: number }> {
  const probe = `let peak = 0;
    const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
    setInterval(sample, 10).unref();
    process.on('exit', () => console.error('used', sample(), process.cpuUsage().user + process.cpuUsage().system));`;
  const preload = `--import=data:text/javascript,${encodeURIComponent(probe)}`;
  const { stderr } = await promisify(execFile)(process.execPath, [preload, bin, ...args]);
  const [, peak, cpu] = /used (\d+) (\d+)/.exec(stderr) ?? [];
  return { peakMb: Number(peak) / 1e6, cpuMs: Number(cpu) / 1000 };
}
