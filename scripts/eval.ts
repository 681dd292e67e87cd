// `npm run eval -- --model PROVIDER:ID`: has that model play the tasks on the demo shop, all from source.
// `npm run eval -- knowledge`: measures the search of knowledge on two real sites.
import { runnerImport } from 'vite';
import { fromRoot, root } from './lib/paths.ts';

if (process.argv[2] === 'knowledge') await import('../eval/knowledge/run.ts');
else {
  await runnerImport(fromRoot('eval/tasks/run.ts'), {
    root,
    resolve: {
      alias: [
        { find: /^@?agent-run\/(gateway|protocol)$/, replacement: fromRoot('packages/$1/src/index.ts') },
      ],
    },
  });
}
