import { ToolError } from '../../../src/index.js';
import type { TableDescription } from '../connection.js';
import { sourcesOf, tidied } from '../guidance/sources.js';
import { isSameName, tablesIn } from '../names.js';
import type { SheetTable } from './load.js';
import type { Remark } from './sheet.js';

const MOST_REMARKS = 5;
const LONGEST_VALUE = 40;
const LONGEST_TITLE = 100;

const COMPUTATIONS = 'sum|total|avg|min|max|round|date|datetime|strftime|julianday';
const CONDITION = /\b(case|is|in|like|glob|between)\b/i;
/** A comparison with a bare day, which takes no account of that day's later times. */
const WITH_DAY = /([\p{L}\p{N}_]+)"?\s*(?:<?=|>|in\s*\(|between\s*'[^']*'\s*and)\s*'\d{4}-\d\d-\d\d'/giu;

const wordsOf = (code: string): string[] => code.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];

/** The names that such functions are given as they are, with no conversion or condition. */
function operandsOf(functions: string, code: string): Set<string> {
  const calls = code.match(new RegExp(String.raw`(?<=\b(?:${functions}) ?\()[^()=<>]*\)`, 'gi')) ?? [];
  return new Set(calls.filter((call) => !CONDITION.test(call)).flatMap(wordsOf));
}

const ofColumn = (name: string, remark: Remark): Remark => ({ ...remark, text: `The column ${name} ${remark.text}` });

/** Tells a model what could not be read with certainty, wherever that bears on an answer. */
export class Doubts {
  constructor(private readonly tables: SheetTable[]) {}

  /** For the list of tables, which a model may be allowed when it is allowed no values. */
  all(): string | undefined {
    return summary(this.tables.flatMap((table) => about(table, false)));
  }

  /** The note for a query's result. It throws if the result could only be wrong. */
  onQuery(sql: string, withValues: boolean): string | undefined {
    const { code } = tidied(sql);
    const lost = sourcesOf(code, this.tables).find(({ table }) => table.failure);
    if (lost) throw new ToolError(about(lost.table, false).join(), { code: 'sql_unreadable_file' });

    const named = new Set(wordsOf(code));
    const [summed, computed] = [operandsOf('sum|total|avg', code), operandsOf(COMPUTATIONS, code)];
    const hasStar = /(select|distinct|[,.]) ?\*/i.test(code);
    const compared = Array.from(sql.matchAll(WITH_DAY), ([, name]) => name?.toLowerCase());
    const notes = tablesIn(sql, this.tables).flatMap((table) => {
      for (const { name, isUnread, doubt, wordy } of table.columns) {
        const cause = isUnread ? computed.has(name) && doubt : summed.has(name) && wordy;
        if (!cause) continue;
        const message = `${worded(table, ofColumn(name, cause), withValues)} Tell the user, and do not guess.`;
        throw new ToolError(message, { code: 'sql_doubtful_column' });
      }
      const timed = table.columns.filter(({ name, type }) => type === 'DATETIME' && compared.includes(name));
      return [
        ...timed.map(({ name }) => `This result is probably wrong: ${name} has times. Compare date(${name}) instead.`),
        ...about(table, withValues, (name) => hasStar || named.has(name)),
      ];
    });
    return summary(notes);
  }

  /** Adds comments. They hold no values, since they always go into the guidance. */
  commented(description: TableDescription): TableDescription {
    const table = this.#find(description.name);
    if (table?.failure) return { ...description, comment: `${table.origin} could not be read` };
    const columns = description.columns.map((column, index) => {
      const comment = table?.columns[index]?.comment;
      return comment ? { ...column, comment } : column;
    });
    const title = table?.title?.slice(-LONGEST_TITLE);
    return { ...description, columns, ...(title && { title }) };
  }

  /** For a table's description: its doubts, and what was left out of it. */
  onTable(name: string, withValues: boolean): string | undefined {
    const table = this.#find(name);
    if (!table) return undefined;
    const settled = table.remarks.filter(({ remedy }) => !remedy).map((remark) => worded(table, remark, withValues));
    return summary([...about(table, withValues), ...settled]);
  }

  #find(name: string): SheetTable | undefined {
    return this.tables.find((table) => isSameName(table.name, name));
  }
}

function about(table: SheetTable, withValues: boolean, isUsed: (column: string) => boolean = () => true): string[] {
  if (table.failure) return [`${table.origin} could not be read: ${table.failure}.`];
  const ofColumns = table.columns.flatMap(({ name, doubt }) => (doubt && isUsed(name) ? ofColumn(name, doubt) : []));
  return [...ofColumns, ...table.remarks.filter(({ remedy }) => remedy)].map((remark) =>
    worded(table, remark, withValues),
  );
}

function worded({ origin }: SheetTable, { text, line, value, others, remedy }: Remark, withValues: boolean): string {
  const shown = withValues ? `: ${JSON.stringify(String(value).slice(0, LONGEST_VALUE))}` : '';
  const also = others ? `; also at ${others.lines.join(', ')}${others.more ? ` and ${others.more} more` : ''}` : '';
  return `${text} (${origin}, line ${line}${shown}${also}).${remedy ? ` ${remedy}.` : ''}`;
}

function summary(notes: string[]): string | undefined {
  const more = notes.length > MOST_REMARKS ? ` There are ${notes.length - MOST_REMARKS} more such notes.` : '';
  return notes.slice(0, MOST_REMARKS).join(' ') + more || undefined;
}
