import { Global, Injectable, Module, type OnApplicationShutdown } from '@nestjs/common';
import Sqlite from 'libsql';
import { hashPassword } from './auth/passwords.js';

const SCHEMA = `
  CREATE TABLE users (name TEXT PRIMARY KEY, role TEXT NOT NULL, password TEXT NOT NULL);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL, item TEXT NOT NULL, cents INTEGER NOT NULL, status TEXT NOT NULL);
  CREATE TABLE refunds (key TEXT PRIMARY KEY, orderId INTEGER NOT NULL, cents INTEGER NOT NULL, reason TEXT NOT NULL);

  INSERT INTO orders VALUES
    (1, 'alice', 'Desk lamp', 4900, 'delivered'),
    (2, 'alice', 'Bookshelf', 12000, 'late'),
    (3, 'bob', 'Kettle', 3500, 'late');
`;

/** SQLite, in memory unless `DATABASE` names a file. */
@Injectable()
export class Database implements OnApplicationShutdown {
  private readonly connection = new Sqlite(process.env.DATABASE ?? ':memory:');

  constructor() {
    if (this.all('SELECT name FROM sqlite_master').length > 0) return;
    this.connection.exec(SCHEMA);
    for (const [name, role] of Object.entries({ alice: 'customer', bob: 'customer', root: 'admin' })) {
      this.run('INSERT INTO users VALUES (?, ?, ?)', name, role, hashPassword(`${name}-password`));
    }
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.connection.prepare(sql).all(values) as Row[];
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.connection.prepare(sql).run(values).changes;
  }

  onApplicationShutdown(): void {
    this.connection.close();
  }
}

@Global()
@Module({ providers: [Database], exports: [Database] })
export class DatabaseModule {}
