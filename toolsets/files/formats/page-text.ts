/** A run of text as PDF.js gives it. */
export interface TextRun {
  str: string;
  width: number;
  transform: [number, number, number, number, number, number];
}

/**
 * A PDF has no tables, only text in places. This gives a page's lines, with ` | ` at each wide gap and an empty cell for
 * each column that a row leaves out. Its source runs in the parser's process, so it uses nothing outside itself.
 */
export function pageText(runs: TextRun[]): string {
  type Cell = { text: string; from: number; to: number };
  const lines: { cells: Cell[]; level: number; size: number }[] = [];
  let spaced = false;
  for (const { str, width, transform } of runs) {
    const [a, b, c, d, x, y] = transform;
    spaced ||= /^\s/.test(str);
    if (!str.trim()) continue;
    // Measured along the writing, which may be turned.
    const [scale, size] = [Math.hypot(a, b) || 1, Math.hypot(c, d)];
    const [from, level] = [(a * x + b * y) / scale, (a * y - b * x) / scale];
    const next = { text: str.trim(), from, to: from + width };
    const line = lines.at(-1);
    const last = line?.cells.at(-1);
    if (!line || !last || Math.abs(level - line.level) > 0.6 * Math.max(size, line.size)) {
      lines.push({ cells: [next], level, size });
    } else {
      const gap = Math.max(from - last.to, last.from - next.to);
      const isBullet = line.cells.length === 1 && /^[•◦▪\p{Co}]$/u.test(last.text);
      // Without the mark, 10² would read as 102.
      const raised = level - line.level > 0.25 * size && size < 0.9 * line.size;
      if (gap > size && !isBullet) line.cells.push(next);
      else {
        last.text += (spaced || gap > 0.15 * size ? ' ' : raised ? '^' : '') + next.text;
        [last.from, last.to] = [Math.min(last.from, from), Math.max(last.to, next.to)];
      }
    }
    spaced = /\s$/.test(str);
  }

  // Lines that stand close together, and are not plain text at the margin, are one table.
  const blocks: (typeof lines)[] = [];
  for (const line of lines) {
    const block = blocks.at(-1) ?? [];
    const [head, above] = [block[0]?.cells ?? [], block.at(-1)?.level ?? Infinity];
    const isRow = line.cells.length > 1 || (line.cells[0]?.to ?? 0) < (head[1]?.from ?? 0);
    const isIndented = (line.cells[0]?.from ?? 0) > (head[0]?.to ?? 0);
    if (
      head.length > 1 &&
      (isRow || isIndented) &&
      Math.abs(above - line.level) < (line.cells.length > 1 ? 16 : 4) * line.size
    )
      block.push(line);
    else blocks.push([line]);
  }

  let [text, above] = ['', NaN];
  for (const block of blocks) {
    const columns = block.reduce<Cell[]>((most, { cells }) => (cells.length > most.length ? cells : most), []);
    if (block.length > 1 || Math.abs(above - (block[0]?.level ?? 0)) > 1.8 * (block[0]?.size ?? 0)) text += '\n';
    for (const { cells, level } of block) {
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
      text += `${row.join(' | ').trim()}\n`;
      above = level;
    }
  }
  return text.trim();
}
