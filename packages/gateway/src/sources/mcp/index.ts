import { ConfigError } from '../../errors.ts';
import type { OpenSource } from '../sources.ts';

export const open: OpenSource = ({ id }) => {
  throw new ConfigError(`agents.${id}: "mcp" is not available in this version.`);
};
