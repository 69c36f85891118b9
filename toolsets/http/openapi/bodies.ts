import { isRecord, type Json, type JsonObject, type JsonSchema } from '../../../src/core/json.js';
import { mapSubschemas } from '../../../src/core/map-subschemas.js';
import { failure } from '../errors.js';
import { jsonOf } from '../request-body.js';
import type { Content, Media } from './description.js';
import type { Schemas } from './schemas.js';
import { asText, beside, pairsOf, written } from './styles.js';

export const JSON_TYPE = /[/+]json\s*(;|$)/i;

const string = { type: 'string' } as const;
/** A model gives a file's content, and never a path to read. */
const FILE: JsonSchema = {
  type: 'object',
  properties: {
    filename: string,
    content: string,
    encoding: { ...string, enum: ['text', 'base64'] },
    mediaType: { ...string, pattern: '^[\\w.+-]+/[\\w.+-]+$' },
  },
  required: ['filename', 'content', 'encoding'],
};

type Upload = Record<'filename' | 'content' | 'encoding', string> & { mediaType?: string };

export interface Body {
  schema: JsonSchema;
  /** A form has its own. */
  type?: string | undefined;
  encode(value: Json): unknown;
}

const isUpload = (value: Json): value is Upload =>
  isRecord(value) && !!FILE.required?.every((key) => typeof value[key] === 'string');

/** `image/*` and lists are no type to send. */
const exact = (type?: string) => (type && !/[*,]/.test(type) ? type : undefined);

function blobOf({ content, encoding, mediaType }: Upload, described?: string): Blob {
  if (encoding === 'base64' && /[^\w+/=\s-]/.test(content))
    throw failure('invalid_arguments', 'content is not base64.');
  const bytes = Buffer.from(content, encoding === 'base64' ? encoding : 'utf8');
  return new Blob([bytes], { type: exact(described) ?? mediaType ?? '' });
}

const fieldsOf = (value: Json) => Object.entries(value as JsonObject).filter(([, field]) => field !== null);

function urlEncoded(value: Json, { encoding }: Media): string {
  const pairs = fieldsOf(value).flatMap(([name, field]) => {
    const { contentType, ...style } = encoding?.[name] ?? {};
    const isJson =
      !style.style && style.explode === undefined && (isRecord(field) || JSON_TYPE.test(contentType ?? ''));
    return beside(Object.keys(value as JsonObject), name, pairsOf(name, isJson ? jsonOf(field) : field, style));
  });
  return written(pairs).join('&');
}

function multipart(value: Json, { encoding }: Media, hasFiles: boolean): FormData {
  const form = new FormData();
  for (const [name, field] of fieldsOf(value)) {
    const { contentType, ...style } = encoding?.[name] ?? {};
    const items = [field].flat();
    const isFile = (item: Json): item is Upload => hasFiles && isUpload(item);
    if ((style.style ?? style.explode !== undefined) && !items.some(isFile)) {
      const pairs = pairsOf(name, field, style, (text) => text);
      for (const pair of beside(Object.keys(value as JsonObject), name, pairs)) form.append(...pair);
      continue;
    }
    for (const item of items) {
      const type = exact(contentType) ?? (typeof item === 'object' ? 'application/json' : undefined);
      const text = JSON_TYPE.test(type ?? '') ? jsonOf(item) : asText(item);
      if (isFile(item)) form.append(name, blobOf(item, contentType), item.filename);
      // A blob with no name is a field that has a type, and whose line breaks are left as they are.
      else if (type ?? /[\r\n]/.test(text)) form.append(name, new Blob([text], { type: type ?? 'text/plain' }), '');
      else form.append(name, text);
    }
  }
  return form;
}

/** Chooses among the media types that an operation takes: one that carries files, or else JSON, a form, or text. */
export function bodyOf({ content = {} }: Content, schemas: Schemas): Body | undefined {
  const offers = Object.entries(content).map(([type, media]) => ({ type, media: media ?? {} }));
  const offer = (pattern: RegExp) => {
    const found = offers.find(({ type }) => pattern.test(type));
    return found && { ...found, schema: schemas.expand(found.media.schema ?? {}) };
  };
  let hasFiles = false as boolean;
  const withFiles = (schema: JsonSchema): JsonSchema => {
    const { format, contentMediaType, contentEncoding, description } = schema;
    if (format !== 'binary' && (!contentMediaType || contentEncoding)) return mapSubschemas(schema, withFiles);
    hasFiles = true;
    return { ...FILE, ...(description && { description }) };
  };

  const parts = offer(/^multipart\/form-data/i);
  const inParts: Body | undefined = parts && {
    schema: { type: 'object', ...withFiles(parts.schema) },
    encode: (value) => multipart(value, parts.media, hasFiles),
  };
  if (hasFiles) return inParts;
  const json = offer(JSON_TYPE) ?? offer(/^\*\/\*/);
  if (json && json.schema.format !== 'binary')
    return { schema: json.schema, type: exact(json.type), encode: (it) => it };
  const form = offer(/x-www-form-urlencoded/i);
  if (form) {
    return { schema: { type: 'object', ...form.schema }, type: form.type, encode: (it) => urlEncoded(it, form.media) };
  }
  const raw = offer(/./);
  if (inParts || !raw) return inParts;
  const { type, schema } = raw;
  if ((schema.type ?? 'string') !== 'string' || schema.properties) {
    throw new Error(`its body is structured ${type}, and only JSON, forms, text and files can be sent`);
  }
  if (/^text\/|xml/i.test(type) || (schema.type && withFiles(schema).type === 'string')) {
    return { schema: { ...schema, ...string }, type: exact(type) ?? 'text/plain', encode: (it) => it };
  }
  return { schema: FILE, encode: (it) => blobOf(it as Upload, type) };
}
