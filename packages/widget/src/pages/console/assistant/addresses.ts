/** As a browser's address bar shows it. */
export function readable(url: string): string {
  const short = url.replace(/^https?:\/\//, '');
  try {
    return decodeURI(short);
  } catch {
    return short;
  }
}

/** From what an editor types: a whole address, one without `https://`, or a path. Throws what to tell them. */
export function sourceFrom(typed: string, origins: string[]): string {
  const text = typed.trim();
  const readings = origins.flatMap((origin) => [text, origin.replace(/\/\/.*/, '//') + text]);
  if (text.startsWith('/')) readings.unshift(`${origins[0]}${text}`);
  const url = readings
    .map((reading) => URL.parse(reading))
    .find((one) => one && origins.includes(one.origin));
  if (!url) {
    const list = new Intl.ListFormat('en', { type: 'disjunction' }).format(origins);
    throw new Error(`It can read only your own site. Use an address that starts with ${list}.`);
  }
  return url.origin + url.pathname + url.search;
}
