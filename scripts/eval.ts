// `npm run eval -- --model PROVIDER:ID`: builds the gateway, and has that model play the tasks on the demo shop.
import { codeParts } from './lib/parts.ts';

await codeParts.protocol();
await codeParts.gateway();
await import('../eval/tasks/run.ts');
