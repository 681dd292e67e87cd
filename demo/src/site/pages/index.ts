import { priceListPage } from '../../showcase/batch.ts';
import { explorePage } from '../../showcase/components.ts';
import { supplierPage } from '../../showcase/mcp.ts';
import { shippingPage } from '../../showcase/shipping.ts';
import type { Page } from '../page.ts';
import { orders } from './orders.ts';
import { outbox } from './outbox.ts';
import { overview } from './overview.ts';
import { products } from './products.ts';
import { reports } from './reports.ts';

export const pages: Page[] = [
  overview,
  explorePage,
  products,
  priceListPage,
  orders,
  supplierPage,
  shippingPage,
  outbox,
  reports,
];
