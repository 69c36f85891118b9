/** Characters that a model cannot tell apart, or types alike. The first of each is the one on a keyboard. */
const KINDS = ["'‘’‚‛ʼ′", '"“”„‟', '-‐‑‒–—―−', ' \u00a0\u2002\u2003\u2007\u2009\u202f\u3000'];

const MEMBER = new RegExp(`[${KINDS.map((kind) => kind.replace('-', '\\-')).join('')}]`, 'g');
const kindOf = (char: string) => KINDS.find((kind) => kind.includes(char)) ?? char;

/** Widens each such character of an escaped pattern to its kind. */
export const withLookalikes = (pattern: string): string => pattern.replace(MEMBER, (char) => `[${kindOf(char)}]`);

/** The same for names that look the same. */
export const plainName = (name: string): string =>
  name
    .normalize('NFKC')
    .replace(MEMBER, (char) => kindOf(char).charAt(0))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

/** In JSON, with escapes that show how it differs from its lookalikes. */
export const spelledOut = (name: string): string =>
  JSON.stringify(name).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
