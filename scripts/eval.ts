// `npm run eval -- --model PROVIDER:ID`: builds the gateway, and has that model play the tasks on the demo shop.
import { registerHooks } from 'node:module';
import { codeParts } from './lib/parts.ts';

await codeParts.protocol();
await codeParts.gateway();
// The shop runs from its source, where its own package.json hides the package that it imports.
registerHooks({
  resolve: (name, context, next) =>
    next(name, name.startsWith('agent-run/') ? { ...context, parentURL: import.meta.url } : context),
});
await import('../eval/tasks/run.ts');
