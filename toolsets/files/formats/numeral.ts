/** A list's count in one of Word's formats. Words and other scripts are given as digits. */
export function numeral(count: number, format = ''): string {
  let text = format === 'none' ? '' : String(count).padStart(format === 'decimalZero' ? 2 : 1, '0');
  if (count < 1 || count > 3999) return text;
  // After z come aa and bb.
  if (format.endsWith('erLetter')) text = (((count - 1) % 26) + 10).toString(36).repeat(Math.ceil(count / 26));
  if (format.endsWith('Roman')) {
    // Each digit is spelled as a unit, then moved up to its place: 4 is iv, and 40 is xl.
    const units = ',i,ii,iii,iv,v,vi,vii,viii,ix'.split(',');
    text = text.replace(/./g, (digit, at: number, { length }: string) =>
      (units[+digit] as string).replace(/./g, (sign) => 'ivxlcdm'.charAt('ivx'.indexOf(sign) + 2 * (length - 1 - at))),
    );
  }
  return format.startsWith('upper') ? text.toUpperCase() : text;
}
