import { Layout } from './layout.js';

/** A generator with a fixed seed, whose small numbers often add up by chance. */
function dice(seed: number) {
  return (sides: number) => (seed = (seed * 48_271) % 2_147_483_647) % sides;
}

function read(lines: string[]) {
  const kept: number[] = [];
  const layout = new Layout({}, { store: () => undefined, see: ({ line }) => kept.push(line) });
  lines.forEach((text, at) => layout.add({ line: at + 1, cells: text.split(',') }));
  layout.end();
  return { rows: kept.length, doubts: [...layout.remarks.values()].filter(({ remedy }) => remedy) };
}

type Roll = ReturnType<typeof dice>;
const amount = (roll: Roll) => (roll(300_000) / 100).toFixed(2);
const LISTS: [header: string, row: (roll: Roll, at: number) => string][] = [
  ['item,note,qty', (roll, at) => `Item ${at},${roll(2) ? 'gift' : ''},${1 + roll(9)}`],
  ['item,stock', (roll, at) => `Item ${at},${roll(3) && roll(20)}`],
  ['item,note,change', (roll, at) => `Item ${at},${roll(2) ? 'late' : ''},${roll(19) - 9}`],
  ['day,shop,zip,qty,amount', (roll) => `2024-01-13,${roll(3) ? 'BP' : 'Total'},80331,${1 + roll(5)},${amount(roll)}`],
  ['item,kind,price', (roll, at) => `${roll(4) ? 'Item' : 'Total Care'} ${at},kind ${at},${amount(roll)}`],
];
const RUNS = Number(process.env.RUNS ?? 400);

describe.each(LISTS)('random lists of %s', (header, rowOf) => {
  const roll = dice(Number(process.env.SEED ?? 1));
  const lists = Array.from({ length: RUNS }, (_, run) =>
    Array.from({ length: [3, 4, 8, 30, 120][run % 5] }, (_, at) => rowOf(roll, at)),
  );

  it('lose no row, and get no doubt', () => {
    for (const rows of lists)
      expect([rows, read([header, ...rows])]).toEqual([rows, { rows: rows.length, doubts: [] }]);
  });
});

it('leaves out any number of subtotals', () => {
  const groups = Array.from({ length: 120 }, (_, at) => [`a,${at + 1}`, 'b,2', `Total,${at + 3}`]);
  expect(read(['item,n', ...groups.flat()])).toEqual({ rows: 240, doubts: [] });
});

it('leaves out subtotals of subtotals', () => {
  const group = (region, city, a, b) => [
    `${region},${city},${a}`,
    `${region},${city},${b}`,
    `${region},${city} Total,${a + b}`,
  ];
  const lines = [
    ...[...group('North', 'Leeds', 110, 220), ...group('North', 'York', 5, 40), 'North Total,,375'],
    ...[...group('South', 'Bath', 70, 81), 'South Total,,151'],
    ...[...group('West', 'Ely', 1, 8), ...group('West', 'Rye', 3, 7), 'West Total,,19'],
  ];
  expect(read(['region,city,n', ...lines, 'Grand Total,,545'])).toEqual({ rows: 10, doubts: [] });
});
