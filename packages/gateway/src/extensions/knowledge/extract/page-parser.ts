// A program of its own, which `Parser` starts: it answers each `Job` with a `Reply`, and ends with its parent.
import { extract } from './index.ts';
import { readSitemap } from './sitemap.ts';
import { Unreadable, type Job, type Reply } from './types.ts';

async function answer(job: Job): Promise<Reply> {
  try {
    return { value: 'sitemap' in job ? readSitemap(job.sitemap) : await extract(job) };
  } catch (error) {
    return { cause: error instanceof Unreadable ? error.message : 'It is damaged, or too complex to read.' };
  }
}

// PDF.js leaves rejections behind on a damaged file. A signal to the whole group is the gateway's to handle.
for (const event of ['unhandledRejection', 'SIGINT', 'SIGTERM']) process.on(event, () => {});
process.on('message', (job: Job) => void answer(job).then((reply) => process.send?.(reply)));
