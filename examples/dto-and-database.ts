// A class-validator DTO constrains the arguments, the constructor takes the database, and the result has a type.
import { IsInt, Max, Min, MinLength } from 'class-validator';
import Database from 'libsql';
import { extractTools, tool } from 'toolwright';

export class ProductSearch {
  /** Part of the product's name. */
  @MinLength(3)
  name!: string;

  @IsInt()
  @Min(1)
  @Max(20)
  limit = 5;
}

interface Product {
  name: string;
  price: number;
}

export class Catalogue {
  constructor(private readonly database: Database.Database) {}

  @tool('Find products by name, cheapest first.', { readOnly: true })
  search({ name, limit }: ProductSearch): Product[] {
    const query = 'SELECT name, price FROM products WHERE instr(lower(name), lower(?)) ORDER BY price LIMIT ?';
    return this.database.prepare(query).all(name, limit) as Product[];
  }
}

const database = new Database(':memory:');
database.exec(`
  CREATE TABLE products (name TEXT, price REAL);
  INSERT INTO products VALUES ('Steel kettle', 39), ('Travel kettle', 24.5), ('Teapot', 18);
`);
const tools = extractTools(new Catalogue(database));

console.log((await tools.call('search', { name: 'kettle' })).text);
console.log((await tools.call('search', { name: 'k', limit: 500 })).text);

// Output:
// [{"name":"Travel kettle","price":24.5},{"name":"Steel kettle","price":39}]
// Error: search did not run. Fix these arguments and call it again:
// - name: must be at least 3 characters long
// - limit: must be at most 20
