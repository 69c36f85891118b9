import { meaningOf } from './meaning.js';

/**
 * Whether a record with line breaks in it is also several whole rows, as when one cell starts with a quote and a later
 * one ends in `12"`. Such rows have `width` fields, and no words where the record has numbers.
 */
export function mayBeRows(fields: string[], delimiter: string, width: number): boolean {
  const fits = fields
    .map((field) => (/[\r\n]/.test(field) ? field : field.replaceAll(delimiter, '')))
    .join(delimiter)
    .split(/[\r\n]+/)
    .map((line) => line.split(delimiter))
    .map(
      (cells) =>
        cells.length === width &&
        cells.every(
          (cell, at) => fields.length !== width || kindOf(fields[at]) !== 'number' || kindOf(cell) !== 'text',
        ),
    );
  return width > 1 && fits[0] === true && fits.filter(Boolean).length * 2 > fits.length;
}

const kindOf = (field = '') => meaningOf(field.trim()).kind;
