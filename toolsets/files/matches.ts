const STRIDE = 16 * 1024;
const [LF, CR] = [10, 13];

export interface Match {
  start: number;
  end: number;
  /** The line that it ends on. */
  line: number;
  /** The line ends inside it, as they are stored. */
  lineEnds: string[];
}

/** For each length of a partial match, how much of it still matches after the text has moved on. */
function fallbacks(pattern: string): Int32Array {
  const table = new Int32Array(pattern.length + 1);
  for (let index = 1, length = 0; index < pattern.length; index++) {
    while (length > 0 && pattern[index] !== pattern[length]) length = table[length] ?? 0;
    if (pattern[index] === pattern[length]) length++;
    table[index + 1] = length;
  }
  return table;
}

function matchBefore(text: string, end: number, line: number, pattern: string, exact: boolean): Match {
  const lineEnds = [];
  let start = end;
  for (let index = pattern.length - 1; index >= 0; index--) {
    const isLineEnd = !exact && pattern[index] === '\n';
    const width = isLineEnd && text[start - 1] === '\n' && text[start - 2] === '\r' ? 2 : 1;
    start -= width;
    if (isLineEnd) lineEnds.push(text.slice(start, start + width));
  }
  return { start, end, line, lineEnds: lineEnds.reverse() };
}

/**
 * Finds a pattern, in which `\n` stands for any line end unless it holds a `\r`. Unlike `indexOf`, this search
 * (Knuth-Morris-Pratt) is linear on any input and can be paused: it yields nothing at intervals for that.
 */
export function* matchesOf(text: string, pattern: string, overlapping: boolean): Generator<Match | undefined> {
  const exact = pattern.includes('\r');
  const table = fallbacks(pattern);
  for (let index = 0, length = 0, line = 1; index < text.length; index++) {
    if (index % STRIDE === 0) yield;
    let code = text.charCodeAt(index);
    const endsLine = code === LF || (code === CR && text.charCodeAt(index + 1) !== LF);
    if (!exact && code === CR) {
      if (!endsLine) continue;
      code = LF;
    }
    while (length > 0 && code !== pattern.charCodeAt(length)) length = table[length] ?? 0;
    if (code === pattern.charCodeAt(length) && ++length === pattern.length) {
      yield matchBefore(text, index + 1, line, pattern, exact);
      length = overlapping ? (table[length] ?? 0) : 0;
    }
    if (endsLine) line++;
  }
}
