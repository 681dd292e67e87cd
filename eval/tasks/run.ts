import { evalFlags, evaluate, isWanted, modelOf } from '../../packages/gateway/src/cli/eval/evaluate.ts';
import { exit, stopRequested } from '../../packages/gateway/src/cli/exit.ts';
import { CliError, command } from '../../packages/gateway/src/shared/command.ts';
import { playTask } from './play.ts';
import { tasks } from './tasks.ts';

const { flags: help, run } = command(
  { ...evalFlags, limits: { value: 'JSON', help: "The gateway's limits", default: '{}' } },
  async (flags) => {
    const model = modelOf(flags) ?? process.env.AGENT_RUN_MODEL;
    if (!model) throw new CliError(`Usage: npm run eval -- --model PROVIDER:MODEL\n\n${help}`, 2);
    const trials = Object.entries(tasks)
      .filter(([name]) => isWanted(flags, name))
      .map(([name, task]) => ({ name, play: () => playTask(task, model, JSON.parse(flags.limits)) }));
    await exit(await evaluate(trials, flags, stopRequested()));
  },
);

await run(process.argv.slice(2)).catch((error: unknown) => {
  if (!(error instanceof CliError)) throw error;
  console.error(error.message);
  process.exitCode = error.exitCode;
});
