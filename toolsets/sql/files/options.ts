/** Settles what a spreadsheet leaves in doubt. Rows are numbered from 1, as an editor or Excel shows them. */
export interface SheetReading {
  /** The decimal mark of a column that reads both ways, as `1.234` does. */
  decimal?: '.' | ',';
  /** The order of a column that reads several ways, as `01/02/2024` does. */
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
  /** More spellings of a missing value, such as `'tbd'`. */
  nulls?: readonly string[];
  /** Columns to keep as they are written, by their names in SQL. */
  textColumns?: readonly string[];
  /** The row of column names, or 0 if there is none. */
  headerRow?: number;
  /** Exactly the rows to leave out below the header. With it, no row is taken for a total or a note. */
  skipRows?: readonly number[];
  /** What separates the fields of a text file. */
  delimiter?: string;
  /** Whether `"` encloses the fields of a text file, as it does by default, or is a character like any other. */
  quotes?: boolean;
  /** Of a text file with no byte-order mark; UTF-8 by default. */
  encoding?: string;
  /** The only sheet of a workbook to read. */
  sheet?: string;
}

/** The path of a CSV, TSV or XLSX file, or of a folder of them, with any settings of its own. */
export type SheetSource = string | (SheetReading & { path: string });

/** A path, a list of sources, or sources by the names of their tables. */
export type SheetFiles = string | readonly SheetSource[] | Readonly<Record<string, SheetSource>>;

export interface Source extends SheetReading {
  path: string;
  name?: string;
}

const isText = (value: unknown) => typeof value === 'string' && value !== '';
const isRow = (value: unknown) => Number.isInteger(value) && (value as number) >= 0;
const listOf = (isItem: (item: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(isItem);

function isEncoding(value: unknown): boolean {
  try {
    return !!new TextDecoder(value as string);
  } catch {
    return false;
  }
}

const RULES: Record<string, [wanted: string, test: (value: unknown) => boolean]> = {
  decimal: ["'.' or ','", (value) => value === '.' || value === ','],
  dateOrder: ["'dmy', 'mdy' or 'ymd'", (value) => value === 'dmy' || value === 'mdy' || value === 'ymd'],
  nulls: ['an array of texts', listOf(isText)],
  textColumns: ['an array of names', listOf(isText)],
  headerRow: ["a row's number", isRow],
  skipRows: ["an array of rows' numbers", listOf(isRow)],
  delimiter: ['text', isText],
  quotes: ['true or false', (value) => typeof value === 'boolean'],
  encoding: ["a name such as 'windows-1252'", isEncoding],
  sheet: ['a name', isText],
};

/** Checks `files` and `reading`, and gives each source with all of its settings. */
export function sourcesOf(files: SheetFiles, reading: SheetReading, invalid: (problem: string) => Error): Source[] {
  const isNamed = typeof files === 'object' && !Array.isArray(files);
  const entries = Object.entries(typeof files === 'object' ? files : [files]) as [string, SheetSource?][];
  if (entries.length === 0) throw invalid('files must name a file or a folder');
  return entries.map(([name, source]) => {
    const { path, ...own } = typeof source === 'string' ? { path: source } : { ...source };
    if (!path || !isText(path)) throw invalid(`files[${name}] must be a path, or an object with a path`);
    const settings = structuredClone({ ...reading, ...own });
    for (const [key, value] of Object.entries<unknown>(settings)) {
      const [wanted, test] = RULES[key] ?? [];
      if (!test) throw invalid(`a file has no setting "${key}". The settings are ${Object.keys(RULES).join(', ')}`);
      if (value !== undefined && !test(value)) throw invalid(`${key} must be ${wanted}`);
    }
    return { ...settings, path, name: isNamed ? name : undefined };
  });
}
