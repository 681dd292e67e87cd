import type { AttachmentRules } from '@agent-run/protocol';

/** As a file input reads its `accept`. */
export function isAccepted({ name, type }: Pick<File, 'name' | 'type'>, { types }: AttachmentRules): boolean {
  return types.some((accepted) =>
    accepted.startsWith('.')
      ? name.toLowerCase().endsWith(accepted)
      : type === accepted || (accepted.endsWith('/*') && type.startsWith(accepted.slice(0, -1))),
  );
}

/** Such as "PNG, PDF or TXT". */
export function kindsOf({ types }: AttachmentRules, locale: string): string {
  const kinds = types.map((type) => type.replace(/\/\*$|^.*[./]/, '').toUpperCase());
  return new Intl.ListFormat(locale, { type: 'disjunction' }).format(kinds);
}

export function sizeOf(bytes: number, locale: string): string {
  const [unit, per] = bytes < 999_950 ? ['kilobyte', 1e3] : ['megabyte', 1e6];
  return Math.max(bytes / per, 0.1).toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 });
}
