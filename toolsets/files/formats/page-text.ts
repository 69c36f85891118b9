import type { Cell, Line } from './page-blocks.js';

/** A table that a page takes over from the one before. */
export interface Continued {
  /** How many of the page's lines come before it. */
  offset: number;
  /** Its first row, from the page where it began. */
  columns: string;
}

/** What the next page must know of a table. */
interface Table {
  rows: Line[];
  head: Line;
  columns: Cell[];
}

/**
 * Gives a function to call with each page in turn. It writes ` | ` between cells, and an empty cell for each column that
 * a row leaves out. Its source runs in the parser's process, so it uses nothing outside itself.
 */
export function pageWriter(): (blocks: Line[][]) => [text: string, continued?: Continued] {
  /** A table that runs on may have this many blocks, less one, between it and the edge: headers and footers. */
  const NEAR_EDGE = 5;
  const table = {
    of(rows: Line[]): Table {
      const columns = rows.reduce<Cell[]>((most, { cells }) => (cells.length > most.length ? cells : most), []);
      // A row of few cells is a title over the columns, or what is left of a cell that wraps.
      return { rows, columns, head: rows.find(({ cells }) => cells.length > columns.length / 2) as Line };
    },
    widest(tables: Table[]) {
      return tables.filter(({ columns }) => columns.length > 1).sort((a, b) => b.columns.length - a.columns.length)[0];
    },
    /** Its left, middle and right, one of which a cell shares with its column. */
    edges({ from, to }: Cell) {
      return [from, (from + to) / 2, to].map((at, side) => 3 * Math.round(at) + side);
    },
    hasFigures({ cells }: Line) {
      return cells.some(({ text }) => /\d/.test(text));
    },
    continues({ rows, head, columns }: Table, earlier: Table): boolean {
      const edges = new Set(earlier.rows.flatMap(({ cells }) => cells.flatMap((it) => table.edges(it))));
      const cells = rows.flatMap((row) => row.cells);
      const aligned = cells.filter((cell) => table.edges(cell).some((edge) => edges.has(edge)));
      const typical = earlier.rows[earlier.rows.length >> 1] as Line;
      // A head of its own is the same row again, words above figures, or in the font that only the head had.
      const hasOwnHead =
        table.row(head.cells, []) === table.row(earlier.head.cells, []) ||
        (table.hasFigures(typical) && !table.hasFigures(head)) ||
        (head.font === earlier.head.font && head.font !== typical.font);
      return !hasOwnHead && columns.length <= earlier.columns.length && aligned.length > 0.7 * cells.length;
    },
    row(cells: Cell[], columns: Cell[]): string {
      const row: string[] = [];
      for (const [index, cell] of cells.entries()) {
        // A cell moves right while the next column is nearer, and there is room for the cells after it.
        while (row.length + cells.length - index < columns.length) {
          const [here = 0, there = 0] = columns
            .slice(row.length, row.length + 2)
            .map(({ from, to }) => Math.max(from - cell.to, cell.from - to, 0));
          if (here <= there) break;
          row.push('');
        }
        row.push(cell.text);
      }
      return row.join(' | ').trim();
    },
  };

  let open: Table | undefined;
  return (blocks) => {
    const tables = blocks.map((it) => table.of(it));
    const first = table.widest(tables.slice(0, NEAR_EDGE));
    const lines: string[] = [];
    let continued: Continued | undefined;
    let above = NaN;
    for (const [index, own] of tables.entries()) {
      const { rows } = own;
      const [{ level, size }] = rows as [Line];
      if (index > 0 && (rows.length > 1 || Math.abs(above - level) > 1.8 * size)) lines.push('');
      const whole = own === first && open && table.continues(own, open) ? open : own;
      if (whole !== own) continued = { offset: lines.length, columns: table.row(whole.head.cells, whole.columns) };
      tables[index] = whole;
      for (const row of rows) {
        lines.push(table.row(row.cells, whole.columns));
        above = row.level;
      }
    }
    open = table.widest(tables.slice(-NEAR_EDGE).reverse());
    return [lines.join('\n'), continued];
  };
}
