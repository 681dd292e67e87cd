export const catalog = [
  { name: 'Espresso Machine', sku: 'MAC-ESP', price: 429, unitsPerDay: 6 },
  { name: 'Burr Grinder', sku: 'GRI-BUR', price: 149, unitsPerDay: 9 },
  { name: 'Gooseneck Kettle', sku: 'KET-GOO', price: 69, unitsPerDay: 12 },
  { name: 'Coffee Scale', sku: 'SCA-COF', price: 49, unitsPerDay: 9 },
  { name: 'Pour-Over Set', sku: 'BRE-POU', price: 42, unitsPerDay: 14 },
  { name: 'French Press', sku: 'BRE-FRE', price: 34, unitsPerDay: 11 },
  { name: 'Travel Mug', sku: 'MUG-TRA', price: 24, unitsPerDay: 20 },
  { name: 'Ceramic Mug', sku: 'MUG-CER', price: 16, unitsPerDay: 17 },
  { name: 'House Blend Beans', sku: 'BEA-HOU', price: 18, unitsPerDay: 52 },
  { name: 'Decaf Beans', sku: 'BEA-DEC', price: 19, unitsPerDay: 10 },
] as const;

export const channelShares = { 'Online Store': 0.42, Marketplace: 0.21, Social: 0.24, Retail: 0.13 };

/** `brings` is the part of its channel's sales that a campaign accounts for. */
export const campaigns = [
  { name: 'Search Ads', channel: 'Online Store', spendPerDay: 240, costPerClick: 1.1, brings: 0.3 },
  { name: 'Newsletter', channel: 'Online Store', spendPerDay: 35, costPerClick: 0.3, brings: 0.11 },
  { name: 'Video Ads', channel: 'Social', spendPerDay: 310, costPerClick: 0.6, brings: 0.66 },
  { name: 'Sponsored Listings', channel: 'Marketplace', spendPerDay: 150, costPerClick: 0.8, brings: 0.28 },
] as const;

export const orders = [
  { id: 1041, customer: 'Customer 318', product: 'Espresso Machine', quantity: 1 },
  { id: 1042, customer: 'Customer 742', product: 'Gooseneck Kettle', quantity: 1 },
  { id: 1043, customer: 'Customer 205', product: 'Burr Grinder', quantity: 1 },
  { id: 1044, customer: 'Customer 961', product: 'Travel Mug', quantity: 2 },
  { id: 1045, customer: 'Customer 127', product: 'House Blend Beans', quantity: 4 },
  { id: 1046, customer: 'Customer 583', product: 'French Press', quantity: 1 },
] as const;

export const teams = ['sales', 'marketing', 'warehouse', 'support', 'finance', 'management'] as const;
export const draftKinds = ['email', 'social_post', 'product_description'] as const;

export type Product = (typeof catalog)[number]['name'];
export type Channel = keyof typeof channelShares;
export type Campaign = (typeof campaigns)[number]['name'];
export type Team = (typeof teams)[number];
export type DraftKind = (typeof draftKinds)[number];

export const products: Product[] = catalog.map(({ name }) => name);
export const channels = Object.keys(channelShares) as Channel[];
