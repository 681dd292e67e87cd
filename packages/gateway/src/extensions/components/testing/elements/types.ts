interface Named {
  /** What the customer knows it as. */
  name: string;
}

export interface Line extends Named {
  units: number;
  price: { amount: number; currency: 'EUR' | 'USD' } | null;
  gift?: boolean;
}

export type Delivery = { kind: 'post'; days: [min: number, max: number] } | { kind: 'pickup'; store: string };

export interface Category {
  children: Category[];
}
