// The floor: the model's bytes, piped through.
import { createServer, request } from 'node:http';

const server = createServer({ keepAliveTimeout: 65_000 }, (incoming, outgoing) => {
  incoming.pipe(
    request(`${process.env.MODEL_URL}/chat/completions`, { method: 'POST' }, (reply) => reply.pipe(outgoing)),
  );
}).listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
