import { h, type VNode } from './patch.ts';

function parse(address: string): URL | undefined {
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}

/** A link with its real host beside it, or only its label if the address is not http(s) or mailto. */
export function link(address: string, label: VNode[], text: string, title?: string): VNode[] {
  const url = parse(address);
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return label;
  const host = url.protocol === 'mailto:' ? url.pathname : url.host;
  const named = text.replace(/^(https?:\/\/|mailto:)/, '').split(/[/?#]/)[0] === host;
  const attributes = {
    part: 'link',
    href: url.href,
    title,
    target: '_blank',
    rel: 'noopener noreferrer nofollow',
  };
  const anchor = h('a', attributes, label);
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
