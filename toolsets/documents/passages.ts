import { boundary, clip } from '../../src/core/text.js';
import { countLineEnds } from '../files/text.js';

const MAX_HEADING_LENGTH = 100;
const MAX_COLUMNS_LENGTH = 300;

/** An excerpt of a document, with the place to cite. */
export interface Passage {
  /** The file, relative to the root. */
  source: string;
  /** The line that the excerpt starts on, in the text that `read_file` gives. */
  line: number;
  /** In a PDF, counted from 1. */
  page?: number;
  /** The headings above it, such as `Returns > Damaged goods`. */
  heading?: string;
  /** The first row of the table that the excerpt starts inside. */
  columns?: string;
  excerpt: string;
}

/** Lines, with those longer than `length` in parts that end at a space where there is one. */
function* linesOf(chunks: Iterable<string>, length: number): Generator<string> {
  let text = '';
  for (const chunk of chunks) {
    text += chunk;
    let start = 0;
    for (;;) {
      const window = text.slice(start, start + length);
      let end = window.indexOf('\n') + 1;
      if (end === 0 && text.length - start <= length) break;
      end ||= window.lastIndexOf(' ') + 1 || boundary(text, start + length) - start || 2;
      yield text.slice(start, (start += end));
    }
    text = text.slice(start);
  }
  if (text) yield text;
}

/** Follows the headings of a Markdown file, line by line. */
class Outline {
  #titles: string[] = [];
  #fence = '';

  get trail(): string | undefined {
    return this.#titles.filter(Boolean).join(' > ') || undefined;
  }

  /** The level and title of a heading. In a code block, `#` starts a comment. */
  headingIn(line: string): [level: number, title: string] | undefined {
    const [, marks, rest = ''] = /^ {0,3}(#{1,6}(?=[ \t])|`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!marks) return undefined;
    if (this.#fence) {
      if (marks.startsWith(this.#fence) && !rest.trim()) this.#fence = '';
    } else if (marks.startsWith('#')) return [marks.length, rest.replace(/\s#+\s*$/, '').trim()];
    else if (!rest.includes('`')) this.#fence = marks;
    return undefined;
  }

  enter(level: number, title: string): void {
    this.#titles = this.#titles.slice(0, level - 1);
    this.#titles[level - 1] = clip(title, MAX_HEADING_LENGTH, '');
  }
}

interface Table {
  line: number;
  columns: string;
}

interface Start {
  hasHeadings?: boolean;
  line?: number;
  page?: number;
  /** A table that began on an earlier page, and the line where it goes on. */
  continued?: Table;
}

/** Cuts a text at its headings, and a long section between paragraphs, into passages of at most `length` characters. */
export function* passagesOf(
  source: string,
  chunks: Iterable<string>,
  length: number,
  { hasHeadings = /\.(md|mdx|markdown)$/i.test(source), page, continued, line: firstLine = 1 }: Start = {},
): Generator<Passage> {
  const outline = hasHeadings ? new Outline() : undefined;
  let [text, line, hasBody, atLineStart] = ['', firstLine, false, true];
  let table: Table | undefined;
  let columns: string | undefined;
  let partLine = firstLine;
  function* take(end: number): Generator<Passage> {
    const taken = text.slice(0, end);
    const excerpt = taken.trim();
    const heading = outline?.trail;
    if (excerpt)
      yield {
        source,
        line: line + countLineEnds(taken.slice(0, taken.indexOf(excerpt))),
        ...(page && { page }),
        ...(heading && { heading }),
        ...(columns && { columns }),
        excerpt,
      };
    line += countLineEnds(taken);
    text = text.slice(end);
    columns = table && table.line < line ? table.columns : undefined;
  }

  for (const part of linesOf(chunks, length)) {
    const resumed = partLine === continued?.line ? clip(continued.columns, MAX_COLUMNS_LENGTH) : undefined;
    if (resumed) table = { line: 0, columns: resumed };
    else if (atLineStart && part.includes(' | '))
      table ??= { line: partLine, columns: clip(part.trim(), MAX_COLUMNS_LENGTH) };
    // In a PDF, a cell that wraps has a line to itself.
    else if (atLineStart && !(page && part.trim())) table = undefined;
    const heading = atLineStart ? outline?.headingIn(part) : undefined;
    // A heading with nothing under it stays with the next one.
    if (heading && hasBody) yield* take(text.length);
    while (text && text.length + part.length > length) {
      const paragraphEnd = text.lastIndexOf('\n\n');
      // The halves of a hyphenated word stay together.
      const lineEnd = text.endsWith('-\n') ? text.search(/(?<=[^-]\n)(?:.*-\n){1,3}$/) : -1;
      yield* take(paragraphEnd > length / 3 ? paragraphEnd + 2 : lineEnd > 0 ? lineEnd : text.length);
    }
    columns ??= resumed;
    if (heading) outline?.enter(...heading);
    hasBody = !heading && (hasBody || part.trim() !== '');
    atLineStart = part.endsWith('\n');
    partLine += Number(atLineStart);
    text += part;
  }
  yield* take(text.length);
}
