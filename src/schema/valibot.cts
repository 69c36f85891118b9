// CommonJS, so that the converter loads synchronously and only for those who use valibot.
type Converter = typeof import('@valibot/to-json-schema');

export function valibotToJsonSchema(schema: object, side: 'input' | 'output'): Record<string, unknown> {
  let converter: Converter;
  try {
    converter = require('@valibot/to-json-schema') as Converter;
  } catch (cause) {
    throw new Error('valibot needs its JSON Schema converter. Run: npm install @valibot/to-json-schema', { cause });
  }
  const options = { target: 'draft-2020-12', typeMode: side, ignoreActions: ['check', 'trim'] };
  return { ...converter.toJsonSchema(schema as never, options as never) };
}
