import type { Page } from '../page.ts';
import { explore } from './explore.ts';
import { orders } from './orders.ts';
import { outbox } from './outbox.ts';
import { overview } from './overview.ts';
import { priceList } from './price-list.ts';
import { products } from './products.ts';
import { reports } from './reports.ts';
import { shipping } from './shipping.ts';
import { supplier } from './supplier.ts';

export const pages: Page[] = [
  overview,
  explore,
  products,
  priceList,
  orders,
  supplier,
  shipping,
  outbox,
  reports,
];
