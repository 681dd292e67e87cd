import type { Command } from '../shared/command.ts';

interface Entry {
  summary: string;
  load(): Promise<{ default: Command }>;
}

export const commands: Record<string, Entry> = {
  init: {
    summary: 'Write a small working config and page',
    load: () => import('./commands/init.ts'),
  },
  doctor: {
    summary: "Try a config's models, and say what to fix",
    load: () => import('./commands/doctor.ts'),
  },
  eval: { summary: "Run files of cases against a config's agents", load: () => import('./commands/eval.ts') },
  serve: { summary: 'Run a gateway', load: () => import('./commands/serve.ts') },
  demo: {
    summary: 'Run the demo shop, with no key',
    load: () => import('./commands/demo.ts'),
  },
  token: { summary: "Sign a user's token, for trying things out", load: () => import('./commands/token.ts') },
  invite: {
    summary: "Print or revoke an editor's sign-in link, or a code for WordPress",
    load: () => import('../extensions/editors/invite.ts'),
  },
  'webhook-secret': {
    summary: "Print the secret by which a webhook's receiver checks it",
    load: () => import('../extensions/handover/command.ts'),
  },
  components: {
    summary: 'Turn a custom elements manifest into component specs',
    load: () => import('../extensions/components/command.ts'),
  },
  bridge: {
    summary: 'Lend MCP tools on this computer to your runs',
    load: () => import('../extensions/bridge/command.ts'),
  },
  audit: { summary: 'Export or verify the audit trail', load: () => import('./commands/audit.ts') },
  db: { summary: 'Back up a SQLite store, or copy it to PostgreSQL', load: () => import('./commands/db.ts') },
};
