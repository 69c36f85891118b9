import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { importPeer } from '../../../src/core/optional-peer.js';
import { ENCODING_BY_MARK } from '../../files/text.js';
import type { Source } from './options.js';
import { mayBeRows } from './quotes.js';
import { MOST_ROW_LENGTH, tidy, type Sheet } from './sheet.js';

/** A comma comes last, since it is the likeliest to be part of a value. */
const DELIMITERS = ['\t', ';', '|', ','];
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*[\r\n]/i;
const ONE_COLUMN_OF_NUMBERS = /^[^,;|\t\r\n]+([\r\n]+-?\d[\d.]*(,\d+)?)+\s*$/;

async function* textOf({ path, encoding }: Source): AsyncGenerator<string> {
  let decoder;
  for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>) {
    const marked = bytes.toString('hex', 0, 3) === 'efbbbf' ? 'utf-8' : ENCODING_BY_MARK[bytes.toString('hex', 0, 2)];
    decoder ??= new TextDecoder(marked ?? encoding);
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

/** The delimiter that gives the most lines the same number of fields. */
function delimiterOf(start: string): string {
  if (ONE_COLUMN_OF_NUMBERS.test(start)) return ';';
  const lines = start.replace(/"[^"]*"/g, '_').match(/[^\r\n]+/g) ?? [];
  const scores = DELIMITERS.map((delimiter) => {
    const counts = [0];
    for (const line of lines) {
      const found = line.split(delimiter).length - 1;
      if (found > 0) counts[found] = (counts[found] ?? 0) + 1;
    }
    return Math.max(...Object.values(counts));
  });
  const best = Math.max(...scores);
  return (best * 4 > lines.length && DELIMITERS[scores.indexOf(best)]) || ',';
}

export async function* sheetsOfCsv(source: Source): AsyncGenerator<Sheet> {
  const { parse, CsvError } = await importPeer('csv-parse', 'SqlTools on CSV files', () => import('csv-parse'));
  let start = '';
  for await (start of textOf(source)) break;
  if (/^PK\cC\cD/.test(start)) throw new Error('It is not text. If it is a workbook, name it .xlsx');
  if (/\0.\0.\0/s.test(start)) throw new Error('It is not UTF-8 text. Save it as CSV, or set encoding');
  const declared = SEPARATOR_LINE.exec(start)?.[1];
  const delimiter = source.delimiter ?? declared ?? delimiterOf(start);

  const read: Sheet['read'] = async (onRow) => {
    let [next, width] = [1, 0];
    const unclosed = (line: number) =>
      new Error(`A quote on line ${line} is not closed, or the row is over 1 MiB. Mend it, or set quotes to false`);
    const take = async (records: AsyncIterable<string[]>) => {
      for await (const fields of records) {
        const line = next++;
        for (const field of fields) {
          const breaks = field.match(/\r\n?|\n/g)?.length ?? 0;
          // The parser keeps the opening quote of a field that a stray one ended, rows later.
          if (breaks && field.startsWith('"') && field.includes(delimiter)) throw unclosed(line);
          next += breaks;
        }
        const isOpen = next > line + 1 && !source.quotes && mayBeRows(fields, delimiter, width || fields.length);
        const stray = isOpen ? fields.find((field) => /[\r\n]/.test(field)) : undefined;
        if (fields.length > 1) width = fields.length;
        if (line > 1 || !declared) onRow({ line, cells: fields.map(tidy), stray });
      }
    };
    const parser = parse({
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      quote: source.quotes ?? true,
      relax_quotes: true,
      ltrim: true,
      max_record_size: MOST_ROW_LENGTH,
    });
    await pipeline(Readable.from(textOf(source)), parser, take).catch((error: unknown) => {
      throw error instanceof CsvError ? unclosed(next + parser.readableLength) : error;
    });
  };
  yield { read };
}
