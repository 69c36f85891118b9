import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { isRecord, type JsonSchema } from '../../../src/core/json.js';
import { mapValues } from '../../../src/core/map-subschemas.js';
import { file, image, removeSecrets } from '../../../src/index.js';
import { readJson } from '../api-answer.js';
import { wholeText } from '../body.js';
import type { Answer } from '../exchange.js';
import { JSON_TYPE } from './bodies.js';
import type { Description, Operation } from './description.js';

/** An answer is worth having even where its description is broken. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function withoutWriteOnly(value: unknown, schemas: unknown[], description: Description): unknown {
  const applying = new Set(schemas.filter(isRecord) as JsonSchema[]);
  for (const schema of applying) {
    const { $ref, allOf = [], anyOf = [], oneOf = [], writeOnly } = schema;
    if (writeOnly) return undefined;
    const parts = [$ref && orNothing(() => description.target(schema)), allOf, anyOf, oneOf].flat();
    for (const part of parts) if (isRecord(part)) applying.add(part);
  }
  if (applying.size === 0 || typeof value !== 'object' || !value) return value;
  const below = (item: unknown, schemaOf: (schema: JsonSchema) => unknown) =>
    withoutWriteOnly(item, [...applying].map(schemaOf), description);
  if (Array.isArray(value)) return value.map((item) => below(item, ({ items }) => items));
  const fields = mapValues(value as Record<string, unknown>, (item, key) =>
    below(item, (schema) => schema.properties?.[key] ?? schema.additionalProperties),
  );
  return Object.fromEntries(Object.entries(fields).filter(([, item]) => item !== undefined));
}

/** What an operation's requests accept, and how their answers become results. */
export function answersOf({ responses = {} }: Operation, description: Description) {
  const contentOf = (status: string) => orNothing(() => description.resolve(responses[status] ?? {}).content) ?? {};
  const types = Object.keys(responses).flatMap((status) => (status[0] === '2' ? Object.keys(contentOf(status)) : []));
  const accept = types.find((type) => JSON_TYPE.test(type)) ?? (types.join(', ') || 'application/json, */*;q=0.1');

  async function read(answer: Answer, keyVariable?: string): Promise<unknown> {
    const { status, headers, url } = answer;
    const type = headers['content-type']?.replace(/;.*/, '').toLowerCase() ?? '';
    if (status >= 300 || JSON_TYPE.test(type)) {
      const described = [String(status), '2XX'].find((key) => key in responses) ?? 'default';
      const schemas = Object.values(contentOf(described)).map((media) => media?.schema);
      const value = withoutWriteOnly(await readJson(answer, keyVariable), schemas, description);
      return value === undefined ? { status } : value;
    }
    const bytes = await buffer(answer.bytes);
    if (!/^text\/|[/+]xml$/.test(type) && (!isUtf8(bytes) || bytes.includes(0) || type === 'application/pdf')) {
      if (/^image\/(png|jpeg|gif|webp)$/.test(type)) return image(bytes, type);
      return file(url.pathname.replace(/.*\//, '') || 'answer', bytes, type || 'application/octet-stream');
    }
    return removeSecrets(wholeText(bytes, headers['content-type'])) || { status };
  }

  return { accept, read };
}
