import fc from 'fast-check';
import { sheetFolders, styled, workbook } from '../fixtures/spreadsheets.js';

const open = sheetFolders();
const HEADER = ['name', 'postcode', 'amount', 'day'];
const DAY_MS = 86_400_000;

const record = fc.tuple(
  fc.constantFrom('Zoë', 'Lee, Ann', 'a;b', 'say "hi"', 'two\nlines', '東京', "O'Neil", 'x|y', '<b>&'),
  fc.stringMatching(/^\d{5}$/),
  fc.option(fc.integer({ min: -1e9, max: 1e9 }).map((cents) => cents / 100)),
  fc.integer({ min: 0, max: 20_000 }).map((days) => new Date(days * DAY_MS).toISOString().slice(0, 10)),
);
/** Its values settle each column: the postcode is no number, and the amount and the day have one reading. */
const SETTLING = ['Eve', '01067', 1234.5, '2024-01-31'];
const table = fc.array(record, { maxLength: 70 }).map((rows) => [...rows, SETTLING]);

const way = fc.record({
  format: fc.constantFrom('utf8', 'marked', 'utf16le', 'xlsx', 'xlsx1904'),
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  locale: fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN'),
  currency: fc.constantFrom(undefined, 'EUR', 'USD'),
  date: fc.constantFrom('$1-$2-$3', '$3/$2/$1', '$2/$3/$1', '$3.$2.$1', '$1/$2/$3'),
  missing: fc.constantFrom('', 'N/A', '-'),
  ...Object.fromEntries(
    ['title', 'gaps', 'margin', 'total', 'notes', 'quoteAll', 'sepLine', 'asText'].map((key) => [key, fc.boolean()]),
  ),
});

function save(rows, { format, delimiter, lineEnd, locale, currency, date, missing, ...has }) {
  const isNative = format.startsWith('xlsx') && !has.asText;
  const money = new Intl.NumberFormat(
    locale,
    currency && { style: 'currency', currency, currencyDisplay: 'narrowSymbol' },
  );
  const amountOf = (amount) => (amount === null ? missing : isNative ? amount : money.format(amount));
  const serialOf = (day) => Date.parse(day) / DAY_MS + (format === 'xlsx' ? 25_569 : 24_107);
  const dayOf = (day) => (isNative ? styled('date', serialOf(day)) : day.replace(/(\d+)-(\d+)-(\d+)/, date));
  const total = rows.reduce((cents, row) => cents + Math.round(row[2] * 100), 0) / 100;
  const lines = [
    ...(has.title ? [['Sales, by customer'], []] : []),
    HEADER,
    ...rows.flatMap(([name, postcode, amount, day], index) => [
      ...(has.gaps && index % 3 === 1 ? [[]] : []),
      [name, postcode, amountOf(amount), dayOf(day)],
    ]),
    ...(has.total ? [['Total', '', amountOf(total), '']] : []),
    ...(has.notes ? [[], ['Figures are provisional']] : []),
  ].map((cells) => (has.margin ? ['', ...cells] : cells));
  if (format.startsWith('xlsx'))
    return workbook({ S: lines }, { inline: has.quoteAll, settings: `<workbookPr date1904="${format !== 'xlsx'}"/>` });
  const field = (text) =>
    has.quoteAll || /["\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
  const text = [
    ...(has.sepLine ? [`sep=${delimiter}`] : []),
    ...lines.map((cells) => cells.map(field).join(delimiter)),
  ];
  return Buffer.from((format === 'utf8' ? '' : '\ufeff') + text.join(lineEnd), format === 'utf16le' ? format : 'utf8');
}

it('gives the same rows however a table is saved', async () => {
  const cases = fc.sample(fc.tuple(table, way), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 150),
  });
  const nameOf = ({ format }, index) => `t${index}.${format.startsWith('xlsx') ? 'xlsx' : 'csv'}`;
  const { db } = open(Object.fromEntries(cases.map(([rows, how], index) => [nameOf(how, index), save(rows, how)])));
  for (const [index, [rows, how]] of cases.entries()) {
    expect({ how, ...(await db.query(`SELECT * FROM t${index}`)) }).toEqual({ how, columns: HEADER, rows });
  }
}, 60_000);
