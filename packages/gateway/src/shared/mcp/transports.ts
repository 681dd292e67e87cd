import {
  isJSONRPCRequest,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { McpAddress } from './config.ts';

/** The JSON-RPC error code that stands in for an answer which will never come. */
export const streamEnded = -31_000;

/** The client would wait out its whole timeout for a call whose stream has ended without an answer. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(message: JSONRPCMessage | JSONRPCMessage[], options?: TransportSendOptions): Promise<void> {
    if (!isJSONRPCRequest(message) || message.method !== 'tools/call') return super.send(message, options);
    const error = { code: streamEnded, message: 'The stream ended.' };
    // The client ignores this where the real answer came first.
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

const children = new Set<StdioClientTransport>();

// Closing a server's input is how it is asked to end, but after `process.exit` nobody is left to insist.
process.once('exit', () => {
  for (const { pid } of children) {
    try {
      if (pid) process.kill(pid);
    } catch {
      // It has just ended.
    }
  }
});

export interface Line {
  transport: Transport;
  /** The end of what a child process has written to stderr. */
  stderr(): string | undefined;
  close(): Promise<void>;
}

export function openLine(address: McpAddress): Line {
  if ('url' in address && address.url) {
    const transport = new HttpTransport(new URL(address.url), { requestInit: { headers: address.headers } });
    return {
      transport,
      stderr: () => undefined,
      async close() {
        const impatience = setTimeout(() => void transport.close(), 1000);
        await transport.terminateSession().catch(() => {});
        clearTimeout(impatience);
        await transport.close();
      },
    };
  }

  const { command, args, env, cwd } = address as Extract<McpAddress, { command: string }>;
  // The library adds only HOME, LOGNAME, PATH, SHELL, TERM and USER to `env`.
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
  let tail = Buffer.alloc(0);
  transport.stderr?.on('data', (chunk: Buffer) => (tail = Buffer.concat([tail, chunk]).subarray(-2000)));
  children.add(transport);
  return {
    transport,
    stderr: () => tail.toString().trim() || undefined,
    close: () => transport.close().finally(() => children.delete(transport)),
  };
}
