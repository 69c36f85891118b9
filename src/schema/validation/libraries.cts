// CommonJS, so that each library loads synchronously and only for a schema that needs it.
import type { Ajv2020 } from 'ajv/dist/2020.js';

type Formats = typeof import('ajv-formats/dist/formats.js');

const formats = (): Formats['fullFormats'] => (require('ajv-formats/dist/formats.js') as Formats).fullFormats;

/** An unknown format is only a hint to the model, as JSON Schema has it. */
export function formatTest(name: string): (text: string) => boolean {
  const format: unknown = new Map(Object.entries(formats())).get(name);
  const { type = 'string', validate = format } = (format ?? {}) as { type?: string; validate?: unknown };
  if (type !== 'string' || !validate || validate === true) return () => true;
  if (typeof validate === 'function') return validate as (text: string) => boolean;
  return (text) => (validate as RegExp).test(text);
}

export function createAjv(): Ajv2020 {
  const library = require('ajv/dist/2020.js') as typeof import('ajv/dist/2020.js');
  return new library.Ajv2020({ strict: false, validateSchema: false, meta: false, logger: false, formats: formats() });
}
