import { CliError } from './command.ts';

export const localGateway = 'http://127.0.0.1:8787';

/** A typed address, without the quotes or brackets that it was pasted in. With no scheme it has this one. */
export function typedUrl(given: string, scheme = 'https'): URL | undefined {
  const text = given.replace(/^[\s"'“”‘’<]+|[\s"'“”‘’>]+$/g, '');
  const url = URL.parse(/^[a-z]+:\/\//i.test(text) ? text : `${scheme}://${text.replace(/^\/\//, '')}`);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

/** Where browsers reach the gateway, from `--url` or from the console's address. */
export function gatewayAddress(given = localGateway): string {
  const url = typedUrl(given, /^(localhost|127\.0\.0\.1)\b/.test(given) ? 'http' : 'https');
  if (!url) throw new CliError(`--url takes the gateway's address, such as https://agents.example.com.`, 2);
  return url.origin + url.pathname.replace(/(\/console)?\/*$/, '');
}
