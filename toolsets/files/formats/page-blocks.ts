/** A run of text as PDF.js gives it. */
export interface TextRun {
  str: string;
  width: number;
  fontName?: string;
  transform: [number, number, number, number, number, number];
}

export interface Cell {
  text: string;
  from: number;
  to: number;
}

export interface Line {
  cells: Cell[];
  level: number;
  size: number;
  font?: string;
}

/**
 * A PDF has no tables, only text in places. This cuts a page's lines into cells at each wide gap, and gives each table,
 * and each other line, as a block. Its source runs in the parser's process, so it uses nothing outside itself.
 */
export function pageBlocks(runs: TextRun[]): Line[][] {
  const lines: Line[] = [];
  let spaced = false;
  for (const { str, width, transform, fontName: font } of runs) {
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
      lines.push({ cells: [next], level, size, font });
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
  const blocks: Line[][] = [];
  for (const line of lines) {
    const block = blocks.at(-1) ?? [];
    const [head, above] = [block[0]?.cells ?? [], block.at(-1)?.level ?? Infinity];
    const isRow = line.cells.length > 1 || (line.cells[0]?.to ?? 0) < (head[1]?.from ?? 0);
    const isIndented = (line.cells[0]?.from ?? 0) > (head[0]?.to ?? 0);
    // One shorter line, well above a table, is the page's header and not the first row.
    const reach = block.length === 1 && head.length < line.cells.length ? 3 : line.cells.length > 1 ? 16 : 4;
    if (head.length > 1 && (isRow || isIndented) && Math.abs(above - line.level) < reach * line.size) block.push(line);
    else blocks.push([line]);
  }
  return blocks;
}
