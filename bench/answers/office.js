// A made-up bicycle shop's shared folder: spreadsheets as people save them, and PDF, DOCX and HTML documents.
import { docx, escaped, pdf, zip } from '../../toolsets/files/fixtures/documents.js';
import { write } from './databases.js';
import { writer } from './folders.js';
import { seeded } from './random.js';

const SCHEMA = `
  CREATE TABLE customers (customer_id, name, town, postcode);
  CREATE TABLE orders (order_id, customer_id, product_id, ordered_on, quantity, total);
  CREATE TABLE stock_products (product_id, product, category, price, in_stock);
  CREATE TABLE stock_deliveries (delivery_id, supplier, delivered_on, cost);
  CREATE TABLE repairs (repair_id, mechanic, job, hours);`;

/** Each table's rows, without their ids. */
function tables() {
  const { between, pick, instant } = seeded(48_113);
  const many = (count, rowOf) => Array.from({ length: count }, (_, index) => rowOf(index));
  const day = () => instant('2025-01-01', '2025-12-31').slice(0, 10);
  const [first, last] = ['Zoë Bram Cleo René Esme Farid Gwen', 'Müller Costa Haas Duarte Jansen Sørby'].map((names) =>
    names.split(' '),
  );
  const towns = Object.entries({ Dresden: '01067', Köln: '50667', Leipzig: '04109', Ulm: '89073' });
  const [brands, kinds] = ['Alder Comet Heron Tundra Vela', 'Helmet Lamp Saddle Tyre'].map((names) => names.split(' '));
  const products = many(20, (at) => [
    `${brands[at % 5]} ${kinds[at % 4]}`,
    kinds[at % 4],
    between(900, 48_000) / 100,
    between(0, 90),
  ]);
  return {
    customers: many(42, (at) => [`${first[at % 7]} ${last[at % 6]}`, ...pick(towns)]),
    orders: many(600, () => {
      const [product, quantity] = [between(1, 20), between(1, 6)];
      return [between(1, 42), product, day(), quantity, Number((quantity * products[product - 1][2]).toFixed(2))];
    }),
    stock_products: products,
    stock_deliveries: many(80, () => [
      pick(['Norrland Parts', 'Okapi Trading', 'Brandt Metall']),
      day(),
      between(20_000, 400_000) / 100,
    ]),
    repairs: many(150, () => [
      pick(['Ilse', 'Tomas', 'Yara']),
      pick(['puncture', 'brakes', 'gears', 'wheel']),
      between(1, 16) / 4,
    ]),
  };
}

/** A sheet is rows of text, numbers and dates. */
function xlsx(sheets) {
  const cell = (value) => {
    if (value instanceof Date) return `<c s="1"><v>${value / 86_400_000 + 25_569}</v></c>`;
    return typeof value === 'number'
      ? `<c><v>${value}</v></c>`
      : `<c t="inlineStr"><is><t>${escaped(value)}</t></is></c>`;
  };
  const row = (cells, at) => `<row r="${at + 1}">${cells.map(cell).join('')}</row>`;
  const base = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const link = (id, type) => `<Relationship Id="${id}" Type="${base}/${type}" Target="${id}.xml"/>`;
  const names = Object.keys(sheets);
  return zip({
    '_rels/.rels': `<Relationships>${link('xl/workbook', 'officeDocument')}</Relationships>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((name) => link(name, 'worksheet')).join('')}${link('styles', 'styles')}</Relationships>`,
    'xl/workbook.xml': `<workbook xmlns:r="${base}"><sheets>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join('')}</sheets></workbook>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name) => [
        `xl/${name}.xml`,
        `<worksheet><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`,
      ]),
    ),
  });
}

function spreadsheets({ customers, orders, stock_products, stock_deliveries, repairs }) {
  const headed = (header, rows) => [header.split(','), ...rows.map((row, at) => [at + 1, ...row])];
  const lines = (rows, separator) => rows.map((row) => `${row.join(separator)}\r\n`).join('');
  const german = orders.map(([customer, product, day, quantity, total]) => [
    customer,
    product,
    day.split('-').reverse().join('.'),
    quantity,
    total.toLocaleString('de-DE', { minimumFractionDigits: 2 }),
  ]);
  const deliveries = stock_deliveries.map(([supplier, day, cost]) => [supplier, new Date(day), cost]);
  return {
    'customers.csv': `\uFEFF${lines(headed('customer_id,name,town,postcode', customers), ',')},,,\r\n,,,\r\n`,
    'orders.csv': `Orders 2025;;;;;\r\n;;;;;\r\n${lines(headed('order_id,customer_id,product_id,ordered_on,quantity,total', german), ';')}`,
    'repairs.tsv': Buffer.from(`\uFEFF${lines(headed('repair_id,mechanic,job,hours', repairs), '\t')}`, 'utf16le'),
    'stock.xlsx': xlsx({
      products: [['Stock list'], [], ...headed('product_id,product,category,price,in_stock', stock_products)],
      deliveries: headed('delivery_id,supplier,delivered_on,cost', deliveries),
    }),
  };
}

const table = (...rows) => rows.map((row) => row.split(','));

const DOCUMENTS = {
  'Warranty terms.pdf': pdf([
    ['Warranty terms', 'These terms cover all that is sold in the shop.', 'A claim is answered within 9 working days.'],
    ['Length of cover', table('Part,Months,Excess in euros', 'Frame,84,', 'Battery,30,55', 'Motor,42,75')],
    ['Exclusions', 'Racing voids the warranty. So does a load above 135 kg.'],
  ]),
  'contracts/Lease.pdf': pdf([
    ['Lease of the workshop', 'The landlord is Ottilie Brenner.', 'The rent is 2,870 euros a month.'],
    [],
    ['Ending the lease', 'Either party may end the lease with 7 months of notice.'],
  ]),
  'Staff handbook.docx': docx([
    '# Staff handbook',
    '## Discount',
    'Staff get 35% off parts, after their first month.',
    '## Labour rates',
    table('Mechanic,Grade,Euros an hour', 'Ilse,Master,68', 'Tomas,Journeyman,54', 'Yara,Apprentice,37'),
    '## Keys',
    'The spare key to the workshop is kept by Henrike Vogt.',
  ]),
  'contracts/Supplier’s terms.docx': docx([
    '# Terms agreed with suppliers',
    '## Norrland Parts',
    'Invoices are due in 21 days. Our contact is Sixten Alm.',
    '## Okapi Trading',
    'Invoices are due in 50 days. We get a rebate of 4% of what the deliveries of a year cost.',
  ]),
  'site/delivery.html': `<!doctype html><title>Delivery</title><nav><a href="/">Home</a></nav><h1>Delivery</h1>
    <p>Delivery is free for orders over <b>140</b>&nbsp;euros.</p><script>const oldThreshold = 99;</script>
    <h2>Charges</h2><table><tr><th>Country<th>Parcel<th>Whole bicycle<tr><td>Austria<td>11<td>79
    <tr><td>Denmark<td>16<td>115</table>
    <h2>Returns</h2><p>Unused goods may be returned within 45 days.</p>`,
};

/** Also writes the same rows, clean, to a database beside the folder, from which the reference answers come. */
export function createOffice(root) {
  const all = tables();
  writer({ ...spreadsheets(all), ...DOCUMENTS })(root);
  write(`${root}.db`, SCHEMA, (add) => {
    for (const [name, rows] of Object.entries(all)) add(name, rows.length, (index) => rows[index]);
  });
}
