import { BlockList, isIP, isIPv6 } from 'node:net';
import type { Log } from './log.ts';

const plain = (address: string): string =>
  address
    .trim()
    .replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3')
    .replace(/^::ffff:(?=\d+\.)|%.*$/gi, '');
const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** An IPv6 customer has a whole /64 to pick addresses from, so that counts as one. */
export function network(given: string): string {
  const address = plain(given);
  if (!isIPv6(address)) return address;
  const [start = [], end = []] = new URL(`http://[${address}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((part) => part.split(':').filter(Boolean));
  return [...start, ...Array<string>(8 - start.length - end.length).fill('0'), ...end].slice(0, 4).join(':');
}

export type AddressOf = (peer: string | undefined, forwardedFor: string | undefined) => string;

/**
 * Anyone can send `X-Forwarded-For`, so it is read from the right, and only as far as our own proxies wrote it. A
 * `fetch` handler has no peer: the server around it is then the first of those proxies.
 */
export function addressReader(proxies: string[], log: Log): AddressOf {
  const trusted = new BlockList();
  for (const [address = '', bits] of proxies.map((proxy) => proxy.split('/'))) {
    trusted.addSubnet(address, Number(bits ?? (isIPv6(address) ? 128 : 32)), familyOf(address));
  }
  const isProxy = (address: string): boolean =>
    isIP(address) > 0 && trusted.check(address, familyOf(address));
  const seen = { peer: '', times: 0, warned: false };

  return (given, forwardedFor) => {
    const hops = forwardedFor?.split(',').map(plain) ?? [];
    const peer = given ?? (isIP(hops.at(-1) ?? '') ? (hops.pop() as string) : 'unknown');
    let address = plain(peer);
    while (isProxy(address) && isIP(hops.at(-1) ?? '')) address = hops.pop() as string;

    // A stock nginx adds no header at all, so a loopback or private peer that keeps coming is a sign too.
    Object.assign(seen, { peer: address, times: seen.peer === address ? seen.times + 1 : 1 });
    const unlisted = !!given && !!forwardedFor && !isProxy(plain(peer));
    if (
      !seen.warned &&
      (unlisted ||
        (seen.times >= 30 &&
          /^(127\.|10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|::1$|f[cd]|unknown)/.test(address)))
    ) {
      seen.warned = true;
      log(
        'warn',
        address === 'unknown'
          ? 'The host tells no address, so all visitors share the limits of one. Pass it: gateway.fetch(request, { address }).'
          : `All visitors seem to come from ${address}, so they share its limits. If that is your proxy, list it in "proxies" and have it set X-Forwarded-For.`,
      );
    }
    return network(address);
  };
}
