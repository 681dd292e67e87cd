import { CliError, command } from '../../shared/command.ts';
import { evalFlags } from '../eval/evaluate.ts';
import { evaluateFiles } from '../eval/files.ts';
import { exit, stopRequested } from '../exit.ts';
import { configFlag, loadConfig, requireConfig } from '../../shared/load-config.ts';

export default command(
  { ...evalFlags, ...configFlag },
  async (flags, files) => {
    if (files.length === 0) throw new CliError('Name a file of cases: agent-run eval cases.yaml', 2);
    const config = await loadConfig(requireConfig(flags.config));
    await exit(await evaluateFiles(files, config, flags, stopRequested));
  },
  'FILE…',
);
