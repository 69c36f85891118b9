import { posix } from 'node:path';
import { readFormats, type CellFormat } from './cell-formats.js';
import type { Source } from './options.js';
import { Spool } from './scratch.js';
import { MOST_COLUMNS, MOST_ROW_LENGTH, UNCALCULATED, tidy, type Cell, type Row, type Sheet } from './sheet.js';
import { Workbook, type Visitor } from './workbook.js';

/** A workbook lists its texts in order of first use, so those that repeat tend to come first. */
const REMEMBERED_TEXTS = 20_000;

interface Lookups {
  textAt: (index: number) => string;
  formats: (CellFormat | undefined)[];
  /** A program that cannot calculate saves 0 for each formula, and asks Excel to calculate on opening. */
  isUncalculated: boolean;
}

/** The visible sheets of a workbook, or the one that is asked for. */
export async function* sheetsOfXlsx(source: Source, folder: string, maxBytes: number): AsyncGenerator<Sheet> {
  const book = await Workbook.open(source.path, maxBytes);
  const texts = new Spool(folder);
  try {
    const main = (await linksOf(book, '')).find(({ type }) => type === 'officeDocument')?.part ?? 'xl/workbook.xml';
    const links = await linksOf(book, main);
    const partOf = (wanted: string) => links.find(({ type }) => type === wanted)?.part;
    const sheets: { name: string; part: string; isHidden: boolean }[] = [];
    let [from1904, isUncalculated] = [false, false];
    await book.read(main, {
      open(tag, { name = '', state = 'visible', date1904, fullCalcOnLoad, ...rest }) {
        from1904 ||= isTrue(date1904);
        isUncalculated ||= isTrue(fullCalcOnLoad);
        const id = Object.entries(rest).find(([key]) => key.endsWith(':id'))?.[1];
        const link = tag === 'sheet' && links.find((other) => other.id === id && other.type === 'worksheet');
        if (link) sheets.push({ name, part: link.part, isHidden: state !== 'visible' });
      },
    });
    const wanted = sheets.filter(({ name, isHidden }) => (source.sheet ? name === source.sheet : !isHidden));
    if (wanted.length === 0) {
      const names = sheets.filter(({ isHidden }) => !isHidden).map(({ name }) => name);
      throw new Error(
        source.sheet
          ? `It has no sheet ${source.sheet}. Its visible sheets are ${names.join(', ')}`
          : 'It has no visible sheet',
      );
    }

    const [styles, shared] = [partOf('styles'), partOf('sharedStrings')];
    const formats = styles ? await readFormats(book, styles, from1904) : [];
    if (shared) await book.read(shared, richText('si', texts.add.bind(texts)));
    const remembered: string[] = [];
    const textAt = (index: number) => {
      const text = remembered[index] ?? texts.get(index);
      if (index < REMEMBERED_TEXTS && text.length < 200) remembered[index] = text;
      return text;
    };
    for (const { name, part } of wanted) {
      const merged = new Map<string, number>();
      const lookups = { textAt, formats, isUncalculated };
      yield { name, merged, read: (onRow) => book.read(part, rowReader(lookups, merged, onRow)) };
    }
  } finally {
    texts.close();
    book.close();
  }
}

const isTrue = (flag?: string) => flag === '1' || flag === 'true';

async function linksOf(book: Workbook, part: string) {
  const { dir, base } = posix.parse(part);
  const links: { id?: string; type: string; part: string }[] = [];
  await book.read(posix.join(dir, '_rels', `${base}.rels`), {
    open(_, { Id, Type = '', Target }) {
      if (Target) links.push({ id: Id, type: posix.basename(Type), part: posix.resolve('/', dir, Target).slice(1) });
    },
  });
  return links;
}

const unescaped = (text: string) =>
  tidy(text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16))));

/** Joins the runs of each `element`, without their guides to pronunciation. */
function richText(element: string, onText: (text: string) => void): Required<Visitor> {
  let [whole, isGuide] = ['', false];
  return {
    open: (name) => (isGuide ||= name === 'rPh'),
    close(name, text) {
      if (name === 't' && !isGuide) whole += text;
      if (whole.length > MOST_ROW_LENGTH) throw new Error('It has a cell of over 1 MiB');
      if (name === 'rPh') isGuide = false;
      if (name !== element) return;
      onText(unescaped(whole));
      whole = '';
    },
  };
}

/** `C7` gives 2. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = column * 26 + address.charCodeAt(at) - 64;
  return column - 1;
}

function rowReader(lookups: Lookups, merged: Map<string, number>, onRow: (row: Row) => void): Visitor {
  let row: Row = { line: 0, cells: [] };
  let [column, type, style, isFormula] = [-1, 'n', 0, false];
  let stored: string | undefined;
  const inline = richText('is', (text) => (stored = text));

  function valueOf(): Cell {
    if (isFormula && (stored ? stored === '0' && lookups.isUncalculated : type !== 'str')) return UNCALCULATED;
    if (!stored) return '';
    if (type === 's') return lookups.textAt(Number(stored));
    if (type === 'b') return String(isTrue(stored));
    // An id with more digits than a number holds stays text.
    if (type !== 'n' || /^\d{16,}$/.test(stored) || !Number.isFinite(Number(stored))) return unescaped(stored);
    // Excel shows and compares 15 digits, and saves 17.
    const value = Number(stored.length > 15 ? Number(stored).toPrecision(15) : stored);
    return lookups.formats[style]?.(value) ?? value;
  }

  return {
    open(name, attributes) {
      if (name === 'c') {
        column = attributes.r ? columnOf(attributes.r) : column + 1;
        type = attributes.t ?? 'n';
        style = Number(attributes.s ?? 0);
        isFormula = false;
        stored = undefined;
      } else if (name === 'row') {
        row = { line: Number(attributes.r ?? row.line + 1), cells: [] };
        column = -1;
      } else if (name === 'mergeCell') {
        const [, from = '', top, bottom] = /^([A-Z]+)(\d+):[A-Z]+(\d+)$/.exec(attributes.ref ?? '') ?? [];
        if (top !== bottom) merged.set(`${top}:${columnOf(from)}`, Number(bottom));
      } else inline.open(name, attributes);
    },
    close(name, text) {
      if (name === 'v') stored = text;
      else if (name === 'f') isFormula = true;
      else if (name === 'row') onRow(row);
      else if (name !== 'c') inline.close(name, text);
      else {
        const value = valueOf();
        if (value === '') return;
        while (row.cells.length < Math.min(column, MOST_COLUMNS)) row.cells.push('');
        row.cells[Math.min(column, MOST_COLUMNS)] = value;
      }
    },
  };
}
