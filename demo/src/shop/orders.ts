import type { Product } from './catalog.ts';
import { rounded } from './numbers.ts';
import type { Shop } from './shop.ts';

export interface Order {
  id: number;
  customer: string;
  product: Product;
  quantity: number;
  paid: number;
  refunded: number;
}

const withRefunds = `SELECT *, (SELECT round(total(amount), 2) FROM refunds WHERE order_id = orders.id) AS refunded
  FROM orders`;

export const allOrders = (shop: Shop): Order[] => shop.all(`${withRefunds} ORDER BY id`);
export const orderOf = (shop: Shop, id: number): Order | undefined =>
  shop.one(`${withRefunds} WHERE id = ?`, id);
export const refundable = ({ paid, refunded }: Order): number => rounded(paid - refunded, 2);

/** What an earlier attempt with this key paid back. */
export const refundedUnder = (shop: Shop, key: string): number | undefined =>
  shop.one<{ amount: number }>('SELECT amount FROM refunds WHERE key = ?', key)?.amount;

export function payBack(shop: Shop, key: string, order: number, amount: number): void {
  shop.run('INSERT INTO refunds VALUES (?, ?, ?)', key, order, amount);
}
