import { readFileSync } from 'node:fs';
import { CliError } from '../../../shared/command.ts';
import { isRecord } from '../../../core/util/json.ts';
import { mcpConfig, type McpAddress } from '../../../shared/mcp/config.ts';

const addressFields = ['command', 'args', 'env', 'cwd', 'url', 'headers'];

/** Reads the `mcpServers` file that other MCP clients use too. */
export function readServers(file: string): Record<string, McpAddress> {
  let json: unknown;
  try {
    json = JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new CliError(`--servers ${file} could not be read: ${(error as Error).message}`);
  }
  const servers = isRecord(json) && isRecord(json.mcpServers) ? Object.entries(json.mcpServers) : [];
  if (servers.length === 0)
    throw new CliError(
      `${file} names no server. Write { "mcpServers": { "NAME": { "command": "…", "args": [] } } }`,
    );

  const addresses = servers.flatMap(([name, server]) => {
    // `type` only repeats what the other fields say.
    const { type: _type, disabled, ...address } = isRecord(server) ? server : {};
    const stray = Object.keys(address).find((field) => !addressFields.includes(field));
    if (stray)
      throw new CliError(
        `${file}: mcpServers.${name}.${stray} is not a setting. Use one of: ${addressFields.join(', ')}`,
      );
    return disabled ? [] : [[name, address]];
  });
  const { data, error } = mcpConfig.safeParse(Object.fromEntries(addresses));
  if (!error) return data as Record<string, McpAddress>;
  throw new CliError(
    error.issues.map(({ path, message }) => `${file}: mcpServers.${path.join('.')} ${message}`).join('\n'),
  );
}
