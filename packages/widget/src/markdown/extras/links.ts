import type { Tokens } from 'marked';
import { reveal } from '../hidden.ts';
import type { MarkdownOptions } from '../options.ts';
import { h, type VNode } from '../patch.ts';

function parse(address: string, base?: string): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

/** A path, and not a host without its scheme or a word such as "link". */
const relative = /^([./?#]|[\w-]+(\/|\.html?\b|\.php\b))/;

/**
 * A link within the site opens in place. Any other has beside it where it really leads, unless its text says so.
 * An address that is not for the web, mail or a phone gives only the label.
 */
export function link(address: string, label: VNode[], text: string, title?: string): VNode[] {
  // The gateway's own pages are not the site. Where one is framed, the site is the page around it.
  const atGateway = document.head.querySelector('[name=generator][content=agent-run]');
  const site = atGateway ? top !== window && document.referrer : document.baseURI;
  const url = parse(address, (relative.test(address) && site) || undefined);
  if (!url || !/^(https?|mailto|tel|sms):$/.test(url.protocol)) return label;
  const attributes = { part: 'link', href: url.href, title };
  if (!atGateway && url.origin === location.origin) return [h('a', attributes, label)];
  const phone = /^(tel|sms)/.test(url.protocol);
  const host = url.protocol[0] === 'h' ? url.host : url.pathname;
  const named = phone
    ? text.replace(/\D/g, '') === host.replace(/\D/g, '')
    : text.replace(/^(https?:\/\/|mailto:)/, '').split(/[/?#]/)[0] === host;
  const anchor = h(
    'a',
    { ...attributes, target: phone ? undefined : '_blank', rel: 'noopener noreferrer nofollow' },
    label,
  );
  return named ? [anchor] : [anchor, h('bdi', { class: 'md-host', part: 'link-host' }, [` (${host})`])];
}

/** Loading an image sends its address, and whatever a model wrote into it, so only listed origins get one. */
export function image(
  address: string,
  alt: string,
  origins: string[] = [],
  title?: string,
): VNode | undefined {
  const url = parse(address);
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    !origins.some((origin) => parse(origin)?.origin === url.origin)
  )
    return undefined;
  // The policy has to be in place before `src` starts the request.
  return h(
    'img',
    { part: 'image', referrerpolicy: 'no-referrer', loading: 'lazy', alt, title, src: url.href },
    [],
  );
}

/** Turns a token's text into what it stands for. */
type Decode = (text: string) => string;

export function linkOf({ raw, href, text, title }: Tokens.Link, label: VNode[], decoded: Decode): VNode[] {
  // A bare address has no entities.
  const address = raw[0] === '[' ? decoded(href) : reveal(href);
  return link(address, label, decoded(text), title ? decoded(title) : undefined);
}

/** An image that may not load is a link to it. */
export function imageOf(
  token: Tokens.Image,
  inLink: boolean,
  options: MarkdownOptions,
  decoded: Decode,
): VNode[] {
  const { labels, imageOrigins } = options;
  const [address, text] = [decoded(token.href), decoded(token.text)];
  const title = token.title ? decoded(token.title) : undefined;
  const shown = image(address, text || labels.image, imageOrigins, title);
  const label = [text ? `${labels.image}: ${text}` : labels.image];
  return shown ? [shown] : inLink ? label : link(address, label, '', title);
}
