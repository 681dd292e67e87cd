import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { today, type Day, type Period } from './calendar.ts';
import { catalog, orders } from './catalog.ts';
import { history, recordedPeriod } from './history.ts';

const schema = `
  CREATE TABLE IF NOT EXISTS products (product TEXT PRIMARY KEY, sku TEXT, price REAL, reorder_at INTEGER);
  CREATE TABLE IF NOT EXISTS sales (
    day TEXT, product TEXT, channel TEXT, units INTEGER, revenue INTEGER, PRIMARY KEY (day, product, channel)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS inventory (
    day TEXT, product TEXT, received INTEGER, sold INTEGER, on_hand INTEGER, PRIMARY KEY (day, product)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS marketing (
    day TEXT, campaign TEXT, channel TEXT, status TEXT, spend INTEGER, clicks INTEGER, revenue INTEGER,
    PRIMARY KEY (day, campaign)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, at INTEGER, team TEXT, subject TEXT, message TEXT,
    corrects INTEGER
  );
  CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, at INTEGER, kind TEXT, title TEXT, text TEXT,
    figures TEXT
  );
  CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, customer TEXT, product TEXT, quantity INTEGER, paid REAL);
  CREATE TABLE IF NOT EXISTS refunds (key TEXT PRIMARY KEY, order_id INTEGER, amount REAL);
  CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);
`;

export interface Shop {
  /** The days on record. Call it before reading them: it brings the history up to today. */
  recorded(): Period;
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[];
  one<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined;
  /** Gives the number of rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number;
  close(): void;
}

export function openShop(file: string, clock: () => Day = today): Shop {
  const db = new DatabaseSync(file, { timeout: 5000 });
  db.exec(schema);
  const stock = db.prepare('INSERT OR IGNORE INTO products VALUES (?, ?, ?, ?)');
  for (const { name, sku, price, unitsPerDay } of catalog) stock.run(name, sku, price, unitsPerDay * 6);
  const place = db.prepare(
    'INSERT OR IGNORE INTO orders SELECT ?, ?, product, ?, price * ? FROM products WHERE product = ?',
  );
  for (const { id, customer, product, quantity } of orders)
    place.run(id, customer, quantity, quantity, product);

  // The history is made up around today, so it is written anew each day. What people changed stays.
  function writeHistory(day: Day): void {
    db.exec('BEGIN');
    try {
      for (const [table, rows] of Object.entries(history(day))) {
        db.exec(`DELETE FROM ${table}`);
        const insert = db.prepare(`INSERT INTO ${table} VALUES (${rows[0]!.map(() => '?').join()})`);
        for (const row of rows) insert.run(...row);
      }
      db.exec('COMMIT');
    } finally {
      if (db.isTransaction) db.exec('ROLLBACK');
    }
  }

  const shop: Shop = {
    recorded() {
      const day = clock();
      if (shop.one<{ day: Day }>('SELECT max(day) AS day FROM sales')?.day !== day) writeHistory(day);
      return recordedPeriod(day);
    },
    all: <Row>(sql: string, ...values: SQLInputValue[]) =>
      db
        .prepare(sql)
        .all(...values)
        .map((row) => ({ ...row }) as Row),
    one: <Row>(sql: string, ...values: SQLInputValue[]) => shop.all<Row>(sql, ...values)[0],
    run: (sql, ...values) => Number(db.prepare(sql).run(...values).changes),
    close() {
      if (db.isOpen) db.close();
    },
  };
  shop.recorded();
  return shop;
}
