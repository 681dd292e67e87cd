import { readEndpoints } from '../../core/models/endpoints.ts';
import { probe } from '../probe.ts';
import { type Finding } from '../../core/extension.ts';
import { resolveConfig } from '../../core/settings/settings.ts';
import { extensions } from '../../extensions/index.ts';
import { CliError, command } from '../../shared/command.ts';
import { configFlag, loadConfig, requireConfig } from '../../shared/load-config.ts';
import { exit } from '../exit.ts';
import { plain } from '../plain.ts';

export default command(
  { agent: { value: 'NAME', help: "Try only this agent's models" }, ...configFlag },
  async (flags) => {
    const file = requireConfig(flags.config);
    const fields = extensions.flatMap((extension) => extension.config ?? []);
    const { agents, limits } = resolveConfig(await loadConfig(file), fields);
    if (flags.agent && !agents.has(flags.agent))
      throw new CliError(
        `${file} has no agent "${flags.agent}". Its agents are ${[...agents.keys()].join(', ')}.`,
        2,
      );
    console.log(`${file} is a valid config.`);

    let failures = 0;
    function tell({ verdict, text, fix }: Finding): void {
      if (verdict === 'failed') failures++;
      console.log(`  ${verdict.padEnd(6)}  ${plain(text)}${fix ? `\n          Fix: ${fix}` : ''}`);
    }
    for (const { id, definition, tools } of agents.values()) {
      if (!definition.model || (flags.agent ?? id) !== id) continue;
      const agent = {
        instructions: typeof definition.instructions === 'string' ? definition.instructions : '',
        tools: [...tools.values()].map((tool) => ({
          name: tool.name,
          description: tool.definition.description,
          schema: tool.schema.json,
        })),
      };
      for (const endpoint of readEndpoints(definition.model, `agents.${id}.model`)) {
        console.log(`\n${endpoint.path}: ${endpoint.name}`);
        await probe(endpoint, agent, limits, tell);
      }
    }
    const failedModels = failures;
    for (const extension of extensions) {
      const { diagnose } = (await extension.doctor?.()) ?? {};
      for (const agent of agents.values()) {
        if (!diagnose || (flags.agent ?? agent.id) !== agent.id) continue;
        for await (const line of diagnose(agent)) {
          if (typeof line === 'string') console.log(`\n${line}`);
          else tell(line);
        }
      }
    }
    const what = failures > failedModels ? 'checks failed' : 'models did not work';
    const summary = failures > 0 ? `${failures} of the ${what}.` : 'Nothing failed.';
    console.log(`\n${summary}`);
    await exit(failures > 0 ? 1 : 0);
  },
);
