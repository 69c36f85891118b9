import { badSyntax } from './errors.js';

/** `1,200` with no space, or `1,5` in a list whose other commas have one. */
function isAmbiguous(name: string, list: string): boolean {
  // These need both numbers, and a list such as 100,200,300 would otherwise have only one.
  if (/^(pow|mod)$/i.test(name) || /^ *\d{3}(,\d{3})+ *$/.test(list)) return false;
  return /(?<![\d.])\d{1,3},\d{3}(?!\d)/.test(list) || (/\d,\d/.test(list) && list.includes(', '));
}

/** Refuses a comma that may as well be inside a number as between two arguments. */
export function checkSeparators(expression: string): void {
  const open = [{ name: '', list: '' }];
  let previous = '';
  for (const [token] of expression.matchAll(/[a-z]\w*| +|./gi)) {
    const closed = token === ')' ? open.pop() : undefined;
    if (closed && isAmbiguous(closed.name, closed.list)) {
      throw badSyntax('A comma between digits has two readings: write 1200 or 1.5, and a space after each comma');
    }
    const current = open.at(-1);
    if (current) current.list += token;
    if (token === '(') open.push({ name: previous, list: '' });
    if (token.trim()) previous = token;
  }
}
