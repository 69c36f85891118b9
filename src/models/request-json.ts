// A request is joined from pieces of JSON text, each made once, since most of it repeats from turn to turn.
import { ToolwrightError } from '../core/errors.js';
import { isRecord, type JsonObject, type JsonSchema } from '../core/json.js';
import type { ContentPart, Message } from '../core/message.js';
import type { ToolSpec } from '../core/tool.js';
import { renderTool, toStrictSchema, type Dialect } from '../schema/dialects/index.js';
import { memoise } from '../schema/memoise.js';
import type { Vendor } from './wire-format.js';

/** Joins the members of a JSON array. Unlike `Array.join`, it copies nothing until the body is sent. */
export const append = (list: string, json: string): string => (list && json ? `${list},${json}` : list || json);

export function toolListEncoder(dialect: Dialect): (tools: readonly ToolSpec[]) => string {
  const encode = memoise((tool: ToolSpec) => JSON.stringify(renderTool(tool, dialect)));
  return memoise((tools: readonly ToolSpec[]) => tools.map(encode).join(','));
}

const NOTHING: unknown[] = [];

const partsOf = (message: Message): string | readonly ContentPart[] =>
  (message.role === 'tool' && message.attachments) || message.content;

/** Every value that a message's JSON is made from, in a fixed order. */
function forEachSource(message: Message, visit: (value: unknown) => void): void {
  visit(message.role);
  visit(message.content);
  const parts = partsOf(message);
  if (typeof parts !== 'string') for (const part of parts) visit(part.type === 'text' ? part.text : part.url);
  if (message.role === 'tool') visit(message.callId);
  if (message.role !== 'assistant') return;
  visit(message.provider);
  for (const { id, name, arguments: args, provider, hosted } of message.toolCalls ?? []) {
    visit(id);
    visit(name);
    visit(args);
    visit(provider);
    visit(hosted);
  }
}

/** Applications do edit histories between runs, such as to redact them. Each turn checks them all, so it allocates nothing. */
export function messageEncoder<T>(encode: (message: Message, vendor: Vendor) => T): typeof encode {
  const cache = new WeakMap<Message, { vendor: Vendor; madeFrom: unknown[]; encoded: T }>();
  let expected = NOTHING;
  let matched = 0;
  const match = (value: unknown) => {
    matched = matched >= 0 && expected[matched] === value ? matched + 1 : -1;
  };
  return (message, vendor) => {
    const known = cache.get(message);
    if (known?.vendor === vendor) {
      expected = known.madeFrom;
      matched = 0;
      forEachSource(message, match);
      expected = NOTHING;
      if (matched === known.madeFrom.length) return known.encoded;
    }
    const madeFrom: unknown[] = [];
    forEachSource(message, (value) => madeFrom.push(value));
    const encoded = encode(message, vendor);
    cache.set(message, { vendor, madeFrom, encoded });
    return encoded;
  };
}

/** The fields that both APIs use to describe a structured answer. */
export const outputFormat = memoise((schema: JsonSchema) => {
  const strict = toStrictSchema(schema);
  return { name: 'output', schema: 'schema' in strict ? strict.schema : schema, strict: 'schema' in strict };
});

const RESERVED = new Set(['messages', 'input', 'tools', 'stream']);

/** Writes a body: `fields` and the user's `extra`, then the lists, which are JSON text already. */
export function bodyJson(
  fields: Record<string, unknown>,
  extra: JsonObject | undefined,
  historyKey: string,
  history: string,
  tools: string,
): string {
  for (const [key, value] of extra ? Object.entries(extra) : []) {
    if (RESERVED.has(key)) {
      throw new ToolwrightError(
        'invalid_model_settings',
        `modelSettings.extra.${key} is written by the agent. Remove it, and use the agent's input, tools or stream().`,
      );
    }
    const own = fields[key];
    fields[key] = isRecord(own) && isRecord(value) ? { ...own, ...value } : value;
  }
  return `${JSON.stringify(fields).slice(0, -1)}${tools && `,"tools":[${tools}]`},"${historyKey}":[${history}]}`;
}
