import { CliError, command } from '../../shared/command.ts';
import { evalFlags } from '../eval/evaluate.ts';
import { evaluateFiles } from '../eval/files.ts';
import { configFlag, loadConfig, requireConfig } from '../../shared/load-config.ts';

export default command(
  { ...evalFlags, ...configFlag },
  async (flags, files) => {
    if (files.length === 0) throw new CliError('Name a file of cases: agent-run eval cases.yaml', 2);
    const code = await evaluateFiles(files, await loadConfig(requireConfig(flags.config)), flags);
    // A config's own timers and connections would keep the process alive.
    process.stdout.write('', () => process.exit(code));
  },
  'FILE…',
);
