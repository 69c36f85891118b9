import { loadFormats } from './libraries.cjs';
import { timeLimited } from './patterns.js';

/** The expressions of some formats, such as `url`, take time in a power of the text's length. */
const SAFE_LENGTH = 128;

/** An unknown format is only a hint to the model, as JSON Schema has it. */
export function formatTest(name: string): (text: string) => boolean {
  const format: unknown = new Map(Object.entries(loadFormats())).get(name);
  const { type = 'string', validate = format } = (format ?? {}) as { type?: string; validate?: unknown };
  if (type !== 'string' || !validate || validate === true) return () => true;
  const test = typeof validate === 'function' ? validate : (text: string) => (validate as RegExp).test(text);
  const fits = test as (text: string) => boolean;
  // josé@example.com is an address, and a model that is refused it would send jose@example.com.
  const fitsAbroad = (text: string) => fits(text.replace(/[\p{L}\p{M}]/gu, 'a'));
  return timeLimited(name === 'email' ? fitsAbroad : fits, SAFE_LENGTH, `the format ${name}`);
}
