import fc from 'fast-check';
import { pageBlocks } from './page-blocks.js';
import { pageWriter } from './page-text.js';

it('keeps every cell of a PDF table in its column, however they are aligned', () => {
  const cell = fc.stringMatching(/^\d{0,6}$/);
  const rows = fc.array(fc.tuple(cell, cell, cell, cell).filter((row) => row.filter(Boolean).length > 1));
  fc.assert(
    fc.property(rows, fc.constantFrom(0, 0.5, 1), (body, alignment) => {
      const table = [['A', 'Second', 'C', 'Last'], ...body];
      const runs = table.flatMap((cells, row) =>
        cells.map((str, column) => {
          const width = 5 * str.length;
          return { str, width, transform: [10, 0, 0, 10, 80 * column - alignment * width, -12 * row] };
        }),
      );
      const cells = (line) => [0, 1, 2, 3].map((index) => line.split('|')[index]?.trim() ?? '');
      expect(
        pageWriter()(pageBlocks(runs as any))[0]
          .split('\n')
          .map(cells),
      ).toEqual(table);
    }),
    { seed: 20 },
  );
});

const HEAD = ['Date', 'Item', 'Out', 'In', 'Balance'];
const FIRST = [HEAD, ['1 Jan', 'Rent', '800', '', '200'], ['2 Jan', 'Gift', '', '50', '250']];
const SALARY = ['30 Jan', 'Salary', '', '2,000', '2,250'];
const drawn = (rows, { top = 700, step = 80, alignment = 0, headFont = 'plain' } = {}) =>
  rows.flatMap((cells, row) =>
    cells.map((str, column) => ({
      str,
      width: 5 * str.length,
      fontName: row === 0 ? headFont : 'plain',
      transform: [10, 0, 0, 10, step * column - alignment * 5 * str.length, top - 12 * row],
    })),
  );
function written(...pages) {
  const write = pageWriter();
  return pages.map((runs) => write(pageBlocks(runs)));
}

it.each([0, 0.5, 1])('keeps the columns of a table over pages, between headers and footers (%d)', (alignment) => {
  const page = (rows, number) => [
    ...drawn([['Acme Bank', `Sheet ${number}`]], { top: 760, step: 300 }),
    ...drawn(rows, { alignment }),
    ...drawn([['Printed in Oslo']], { top: 20 }),
  ];
  const [text, continued] = written(page(FIRST, 1), page([['3 Jan', 'Tea', '2', '', '248']], 2), page([SALARY], 3))[2];
  expect(text.split('\n')[continued!.offset]).toBe('30 Jan | Salary |  | 2,000 | 2,250');
  expect(continued!.columns).toBe(HEAD.join(' | '));
});

const PEOPLE = [
  ['Name', 'Town'],
  ['Ada', 'Rome'],
  ['Bo', 'Oslo'],
];
const prose = (top) =>
  drawn(Array(6).fill(['A line of prose that runs across the page, past the first column']), { top });
const bold = { headFont: 'bold' };

it.each([
  ['repeats its head', [drawn(PEOPLE), drawn(PEOPLE)]],
  ['has words above its figures', [drawn(FIRST), drawn([PEOPLE[0], ['Ada', '7']])]],
  ['starts in the font of a head', [drawn(FIRST, bold), drawn([['Item', '2024'], SALARY.slice(0, 2)], bold)]],
  ['stands elsewhere', [drawn(FIRST), drawn([SALARY], { step: 95 })]],
  ['follows prose', [drawn(FIRST), [...prose(790), ...drawn([SALARY])]]],
  ['follows a page that ends in prose', [[...drawn(FIRST), ...prose(600)], drawn([SALARY])]],
  ['follows a blank page', [drawn(FIRST), [], drawn([SALARY])]],
])('takes a table for a new one if it %s', (_, pages) => {
  expect(written(...pages).at(-1)).toEqual([written(pages.at(-1))[0][0], undefined]);
});
