// Half of a surrogate pair is not Unicode, and servers refuse the whole request over one.

function isWellFormed(value: unknown): boolean {
  if (typeof value === 'string') return value.isWellFormed();
  if (typeof value !== 'object' || !value) return true;
  for (const key in value) if (!key.isWellFormed() || !isWellFormed(value[key as keyof object])) return false;
  return true;
}

const SURROGATE_ESCAPES = /\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)|\\\\/gi;

/** Mends the lone surrogates that JSON text spells as escapes, and changes nothing else. */
export const wellFormedJson = (json: string): string =>
  /\\ud/i.test(json) ? json.replace(SURROGATE_ESCAPES, (escape, lone) => (lone ? '\ufffd' : escape)) : json;

/** The value itself, or a mended copy. */
export const wellFormed = <T>(value: T): T =>
  isWellFormed(value) ? value : (JSON.parse(wellFormedJson(JSON.stringify(value))) as T);
