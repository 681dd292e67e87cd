import { ConfigError } from '../../errors.ts';
import type { OpenSource } from '../sources.ts';

export const open: OpenSource = ({ id }) => {
  throw new ConfigError(`agents.${id}: "components" is not available in this version.`);
};
