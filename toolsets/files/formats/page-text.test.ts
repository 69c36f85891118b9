import fc from 'fast-check';
import { pageText } from './page-text.js';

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
        pageText(runs as any)
          .split('\n')
          .map(cells),
      ).toEqual(table);
    }),
    { seed: 20 },
  );
});
