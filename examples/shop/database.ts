import Database from 'libsql';

const EMPLOYEES = ['Amara Okafor', 'Ben Carter', 'Chen Wei', 'Dalia Haddad', 'Emil Novak', 'Freya Lund'];
const PRICES = { Kettle: 39, Teapot: 24, 'Coffee grinder': 85, 'Espresso machine': 420, 'Milk frother': 32, Mug: 9 };
const MONTHS = 6;
const ORDERS_A_MONTH = 80;

/**
 * Writes a made-up shop with six months of orders that end today. A month's orders depend only on how long ago it was,
 * so questions about "last month" have the same answer on any day.
 */
export function createShop(path: string, today = new Date()): void {
  const database = new Database(path);
  database.exec(`
    BEGIN;
    CREATE TABLE employees (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, price REAL NOT NULL);
    CREATE TABLE orders (
      id INTEGER PRIMARY KEY,
      employee_id INTEGER NOT NULL REFERENCES employees (id),
      product_id INTEGER NOT NULL REFERENCES products (id),
      quantity INTEGER NOT NULL,
      total REAL NOT NULL,
      order_date DATE NOT NULL
    );
  `);
  for (const name of EMPLOYEES) database.prepare('INSERT INTO employees (name) VALUES (?)').run([name]);
  for (const row of Object.entries(PRICES)) database.prepare('INSERT INTO products VALUES (NULL, ?, ?)').run(row);

  const addOrder = database.prepare(
    'INSERT INTO orders SELECT NULL, ?1, id, ?3, ?3 * price, ?4 FROM products WHERE id = ?2',
  );
  const roll = dice();
  for (let monthsAgo = MONTHS - 1; monthsAgo >= 0; monthsAgo--) {
    const days = new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - monthsAgo + 1, 0)).getUTCDate();
    for (let order = 0; order < ORDERS_A_MONTH; order++) {
      const day = 1 + Math.floor((days * order) / ORDERS_A_MONTH);
      const date = new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - monthsAgo, day));
      const row = [roll(EMPLOYEES.length), roll(Object.keys(PRICES).length), roll(3), date.toISOString().slice(0, 10)];
      if (date <= today) addOrder.run(row);
    }
  }
  database.exec('COMMIT');
  database.close();
}

/** A die that always rolls the same sequence. */
function dice(state = 20): (sides: number) => number {
  return (sides) => 1 + ((state = (state * 48_271) % 2_147_483_647) % sides);
}
