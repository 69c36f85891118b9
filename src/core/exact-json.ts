/** A pattern for a whole string would overflow the stack on a long one. */
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;
/** A float holds any number of up to 15 digits and a short exponent. */
export const MAY_BE_ROUNDED = /\d[\d.]{15}|\d[eE][+-]?\d{3}/;

const significantDigits = (literal: string) => /[1-9](\d*[1-9])?/.exec(literal.replace(/\.|e.*/gi, ''))?.[0];

/** Every integer past 2^53 counts as inexact, so that the ids of one list all come out alike. */
function isExact(literal: string): boolean {
  const number = Number(literal);
  if (/^-?\d+$/.test(literal)) return Number.isSafeInteger(number);
  return significantDigits(String(number)) === significantDigits(literal);
}

/** Parses JSON, and gives each number that a float would round as a string of its digits. */
export function parseExactly(json: string): unknown {
  // First as it is, since quotes would make a number of text such as 2024-01-15.
  const value: unknown = JSON.parse(json);
  if (!MAY_BE_ROUNDED.test(json)) return value;
  let isInString = false;
  const quoted = json.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    return token === '"' || isInString || isExact(token) ? token : `"${token}"`;
  });
  return JSON.parse(quoted);
}
