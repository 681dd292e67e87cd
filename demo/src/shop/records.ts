import type { Period } from './calendar.ts';
import type { Channel, DraftKind, Product, Team } from './catalog.ts';
import type { Inventory, Marketing, Sales } from './queries.ts';
import type { Shop } from './shop.ts';

export interface Notification {
  id: number;
  at: number;
  team: Team;
  subject: string;
  message: string;
  /** The id of the notification that this one takes back. */
  corrects: number | null;
}

export interface ReportFigures {
  period: Period;
  previous?: Period;
  product?: Product;
  channel?: Channel;
  sales: Sales;
  marketing: Marketing;
  inventory: Inventory;
}

export interface ShopDocument {
  id: number;
  at: number;
  kind: 'report' | DraftKind;
  title: string;
  text: string;
  /** A report keeps the figures of the moment when it was made. */
  figures?: ReportFigures;
}

export const priceOf = (shop: Shop, product: Product): number =>
  shop.one<{ price: number }>('SELECT price FROM products WHERE product = ?', product)!.price;

/** Changes nothing, and says so, unless the price is still `from`. */
export const changePrice = (shop: Shop, product: Product, from: number, to: number): boolean =>
  shop.run('UPDATE products SET price = ? WHERE product = ? AND price = ?', to, product, from) > 0;

/** A key that was used before sends nothing, and gives the id of its first notification. */
export function notify(shop: Shop, key: string, notification: Omit<Notification, 'id' | 'at'>): number {
  const { team, subject, message, corrects } = notification;
  return shop.one<{ id: number }>(
    `INSERT INTO outbox (key, at, team, subject, message, corrects) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT (key) DO UPDATE SET key = key RETURNING id`,
    key,
    Date.now(),
    team,
    subject,
    message,
    corrects,
  )!.id;
}

export const latestNotifications = (shop: Shop, limit: number): Notification[] =>
  shop.all('SELECT * FROM outbox ORDER BY id DESC LIMIT ?', limit);

/** A key that was used before saves nothing, and gives the id of its first document. */
export function saveDocument(shop: Shop, key: string, document: Omit<ShopDocument, 'id' | 'at'>): number {
  const { kind, title, text, figures } = document;
  return shop.one<{ id: number }>(
    `INSERT INTO documents (key, at, kind, title, text, figures) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT (key) DO UPDATE SET key = key RETURNING id`,
    key,
    Date.now(),
    kind,
    title,
    text,
    figures ? JSON.stringify(figures) : null,
  )!.id;
}

export function removeDocument(shop: Shop, id: number): void {
  shop.run('DELETE FROM documents WHERE id = ?', id);
}

export const latestDocuments = (shop: Shop, limit: number): ShopDocument[] =>
  shop
    .all<ShopDocument & { json: string | null }>(
      'SELECT id, at, kind, title, text, figures AS json FROM documents ORDER BY id DESC LIMIT ?',
      limit,
    )
    .map(({ json, ...document }) => ({ ...document, figures: json ? JSON.parse(json) : undefined }));
