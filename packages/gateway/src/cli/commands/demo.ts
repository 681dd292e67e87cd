import { command } from '../../shared/command.ts';
import { addressFlags, listen } from '../listen.ts';

export const demoFlags = {
  ...addressFlags,
  // Not the default of `serve`: the demo's threads must not end up in a real gateway's records.
  db: { value: 'FILE', help: 'The database', default: '.agent-run/demo.db' },
  origin: {
    value: 'URL',
    help: 'A site that may embed the demo, beside those on this machine',
    multiple: true,
  },
} as const;

export default command(demoFlags, (flags) =>
  listen('The demo shop', flags, async (url) => {
    const { createDemo } = await import('#demo');
    return createDemo({
      url,
      db: flags.db,
      origins: flags.origin,
      model: process.env.AGENT_RUN_MODEL || undefined,
    });
  }),
);
