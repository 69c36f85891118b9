import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

/** Parses JSON as people edit it, with comments and trailing commas. Of a fault it gives the line and the cause. */
export function parseJsonc(text: string): { value: unknown; fault?: { line: number; cause: string } } {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return { value };
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return { value, fault: { line: text.slice(0, first.offset).split('\n').length, cause } };
}
