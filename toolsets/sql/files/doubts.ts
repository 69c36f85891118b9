import { ToolError } from '../../../src/index.js';
import type { TableDescription } from '../connection.js';
import { sourcesOf, tidied } from '../guidance/sources.js';
import { isSameName, tablesIn } from '../names.js';
import type { SheetTable } from './load.js';
import type { Remark } from './sheet.js';

const MOST_REMARKS = 5;
const LONGEST_VALUE = 40;

/** A call that computes from columns as they are, with no conversion or condition. */
const COMPUTATION = /\b(?:sum|total|avg|min|max|round|date|datetime|strftime|julianday) ?\(([^()=<>]*)\)/gi;

const wordsOf = (code: string): string[] => code.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];

/** Tells a model what could not be read with certainty, wherever that bears on an answer. */
export class Doubts {
  constructor(
    private readonly tables: SheetTable[],
    private readonly showValues: boolean,
  ) {}

  /** For the list of tables. */
  all(): string | undefined {
    return summary(this.tables.flatMap((table) => this.about(table)));
  }

  /** The note for a query's result. It throws if the result could only be wrong. */
  onQuery(sql: string): string | undefined {
    const { code } = tidied(sql);
    const lost = sourcesOf(code, this.tables).find(({ table }) => table.failure);
    if (lost) throw new ToolError(this.about(lost.table).join(), { code: 'sql_unreadable_file' });

    const named = new Set(wordsOf(code));
    const calls = Array.from(code.matchAll(COMPUTATION), ([, inside = '']) => wordsOf(inside));
    const computed = new Set(calls.filter((words) => !words.includes('case')).flat());
    const hasStar = /(select|distinct|[,.]) ?\*/i.test(code);
    const notes = tablesIn(sql, this.tables).flatMap((table) => {
      const spoilt = table.columns.find(({ name, isUnread }) => isUnread && computed.has(name));
      if (!spoilt) return this.about(table, (name) => hasStar || named.has(name));
      const message = `${this.about(table, (name) => name === spoilt.name).join(' ')} Tell the user, and do not guess.`;
      throw new ToolError(message, { code: 'sql_doubtful_column' });
    });
    return summary(notes);
  }

  /** Adds comments, which hold no values since they go into the guidance. */
  commented(description: TableDescription): TableDescription {
    const table = this.find(description.name);
    if (table?.failure) return { ...description, comment: `${table.origin} could not be read` };
    const columns = description.columns.map((column, index) => {
      const comment = table?.columns[index]?.comment;
      return comment ? { ...column, comment } : column;
    });
    return { ...description, columns };
  }

  /** For a table's description: its doubts, and what was left out of it. */
  onTable(name: string): string | undefined {
    const table = this.find(name);
    const settled = table?.remarks.filter(({ remedy }) => !remedy).map((remark) => this.worded(table, remark));
    return table && summary([...this.about(table), ...settled!]);
  }

  private find(name: string): SheetTable | undefined {
    return this.tables.find((table) => isSameName(table.name, name));
  }

  private about(table: SheetTable, isUsed: (column: string) => boolean = () => true): string[] {
    if (table.failure) return [`${table.origin} could not be read: ${table.failure}.`];
    const ofColumns = table.columns.flatMap(({ name, doubt }) =>
      doubt && isUsed(name) ? { ...doubt, text: `The column ${name} ${doubt.text}` } : [],
    );
    return [...ofColumns, ...table.remarks.filter(({ remedy }) => remedy)].map((remark) => this.worded(table, remark));
  }

  private worded({ origin }: SheetTable, { text, line, value, remedy }: Remark): string {
    const shown = this.showValues ? `: ${JSON.stringify(String(value).slice(0, LONGEST_VALUE))}` : '';
    return `${text} (${origin}, line ${line}${shown}).${remedy ? ` ${remedy}.` : ''}`;
  }
}

function summary(notes: string[]): string | undefined {
  const more = notes.length > MOST_REMARKS ? ` There are ${notes.length - MOST_REMARKS} more such notes.` : '';
  return notes.slice(0, MOST_REMARKS).join(' ') + more || undefined;
}
