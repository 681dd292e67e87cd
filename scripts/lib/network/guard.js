// Loaded first by every Node process of the tests. Plain JavaScript, because type stripping would slow each start.
import childProcess, { ChildProcess } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { Server, Socket } from 'node:net';
import { isRegistered, registerServer } from './servers.js';

const { AGENT_RUN_TEST_SERVERS, AGENT_RUN_TEST_PROXY } = process.env;
const preload = `--import=${import.meta.url}`;
const loopback = new Set(['localhost', '127.0.0.1', '::1', '0.0.0.0', '::']);
const proxyNames = ['http_proxy', 'https_proxy', 'all_proxy'];

/**
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], original: (args: any[]) => unknown) => unknown} instead
 */
function wrap(owner, name, instead) {
  const original = owner[name];
  owner[name] = /** @param {any[]} args */ function (...args) {
    return instead(this, args, (given) => original.apply(this, given));
  };
}

wrap(Server.prototype, 'listen', (server, args, listen) => {
  server.prependOnceListener('listening', () => {
    const address = server.address();
    if (address) server.once('close', registerServer(address.port ?? address));
  });
  return listen(args);
});

// fetch, http, tls, WebSocket and database drivers all end here, before any name is looked up.
wrap(Socket.prototype, 'connect', (socket, args, connect) => {
  const [first, second] = args.flat();
  const positional =
    typeof first === 'string' && Number.isNaN(Number(first))
      ? { path: first }
      : { port: first, host: typeof second === 'string' ? second : undefined };
  const { path, port, host } = typeof first === 'object' ? first : positional;
  const name = host || 'localhost';
  if (path ? isRegistered(path) : loopback.has(name) && isRegistered(port)) return connect(args);

  const message = `connect ECONNREFUSED ${path ?? `${name}:${port}`}: no test has a server there`;
  // So that writes wait, as they do until a real refusal.
  socket.connecting = true;
  setImmediate(() => socket.destroy(Object.assign(new Error(message), { code: 'ECONNREFUSED' })));
  return socket;
});

// These are for programs other than Node, which needs none.
for (const name of proxyNames) if (process.env[name] === AGENT_RUN_TEST_PROXY) delete process.env[name];

/** A child is guarded too, whatever environment it is given, unless it is an installer. @param {NodeJS.ProcessEnv} env */
function forChild(env) {
  const options = (env.NODE_OPTIONS ?? '').replace(preload, '').trim();
  if (env.AGENT_RUN_TEST_INSTALLER) return { ...env, NODE_OPTIONS: options };
  // A test that gives its child a proxy of its own has chosen.
  const hasProxy = Object.keys(env).some((name) => proxyNames.includes(name.toLowerCase()));
  return {
    ...env,
    ...Object.fromEntries(hasProxy ? [] : proxyNames.map((name) => [name, AGENT_RUN_TEST_PROXY])),
    NODE_OPTIONS: `${preload} ${options}`.trim(),
    AGENT_RUN_TEST_SERVERS,
    AGENT_RUN_TEST_PROXY,
  };
}

wrap(ChildProcess.prototype, 'spawn', (_, [options], spawn) => {
  const env = Object.fromEntries(
    options.envPairs.map(/** @param {string} pair */ (pair) => pair.split(/=(.*)/s)),
  );
  return spawn([{ ...options, envPairs: Object.entries(forChild(env)).map((pair) => pair.join('=')) }]);
});

for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
  wrap(childProcess, name, (_, [command, ...rest], run) => {
    const options = rest.find((each) => each && !Array.isArray(each));
    return run([
      command,
      ...rest.filter(Array.isArray),
      { ...options, env: forChild(options?.env ?? process.env) },
    ]);
  });
}
syncBuiltinESMExports();
