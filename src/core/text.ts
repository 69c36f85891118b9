/** Steps back from the middle of a surrogate pair: half of one is not valid Unicode, and providers refuse it. */
export const boundary = (text: string, index: number): number =>
  (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;

/** The first `length` characters, never half of one, and then `mark` if there were more. */
export function clip(text: string, length = 60, mark = '…'): string {
  return text.length > length ? text.slice(0, boundary(text, length)) + mark : text;
}
