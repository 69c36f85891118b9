// CommonJS, so that each library loads synchronously and only for a schema that needs it.
type Formats = typeof import('ajv-formats/dist/formats.js');
type Ajv = typeof import('ajv/dist/2020.js');

export const loadFormats = (): Formats['fullFormats'] =>
  (require('ajv-formats/dist/formats.js') as Formats).fullFormats;

export const loadAjv = (): Ajv['Ajv2020'] => (require('ajv/dist/2020.js') as Ajv).Ajv2020;
