import type { Ajv2020 } from 'ajv/dist/2020.js';
import type { FormatsPlugin } from 'ajv-formats';

let ajv: Ajv2020 | undefined;

export function compileTest(schema: object): (json: unknown) => boolean {
  if (!ajv) {
    ajv = new (require('ajv/dist/2020.js') as { Ajv2020: typeof Ajv2020 }).Ajv2020({ strict: false, logger: false });
    (require('ajv-formats') as FormatsPlugin)(ajv);
  }
  return ajv.compile(schema);
}
