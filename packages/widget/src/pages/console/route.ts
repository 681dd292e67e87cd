// The view and its filters live in the fragment, which keeps what operators search for out of referrers.

export type Route = Readonly<Record<string, string | undefined>>;

export const currentRoute = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function search(values: Readonly<Record<string, string | number | undefined>>): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return new URLSearchParams(given).toString();
}

export const href = (route: Route): string => `#${search(route)}`;

/** Changes filters, and goes back to the first page. */
export function refine(change: Route): void {
  location.hash = href({ ...currentRoute(), cursor: undefined, ...change });
}
