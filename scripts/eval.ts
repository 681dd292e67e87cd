// `npm run eval -- --model PROVIDER:ID`: has that model play the tasks on the demo shop, all from source.
import { runnerImport } from 'vite';
import { fromRoot, root } from './lib/paths.ts';

await runnerImport(fromRoot('eval/tasks/run.ts'), {
  root,
  resolve: {
    alias: [{ find: /^@?agent-run\/(gateway|protocol)$/, replacement: fromRoot('packages/$1/src/index.ts') }],
  },
});
