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

/** Whether these messages still hold those values. Applications do edit histories between runs, such as to redact them. */
function areMadeFrom(messages: readonly Message[], count: number, sources: unknown[]): boolean {
  let matched = 0;
  const match = (value: unknown) => {
    matched = matched >= 0 && sources[matched] === value ? matched + 1 : -1;
  };
  for (let index = 0; index < count; index++) forEachSource(messages[index] as Message, match);
  return matched === sources.length;
}

export function messageEncoder<T>(encode: (message: Message, vendor: Vendor) => T): typeof encode {
  const cache = new WeakMap<Message, { vendor: Vendor; sources: unknown[]; encoded: T }>();
  return (message, vendor) => {
    const known = cache.get(message);
    if (known?.vendor === vendor && areMadeFrom([message], 1, known.sources)) return known.encoded;
    const sources: unknown[] = [];
    forEachSource(message, (value) => sources.push(value));
    const encoded = encode(message, vendor);
    cache.set(message, { vendor, sources, encoded });
    return encoded;
  };
}

/** For a format in which a history's JSON starts with that of the turn before, so that only the rest is encoded. */
export function historyEncoder(encode: (messages: readonly Message[], vendor: Vendor) => string): typeof encode {
  const byLastMessage = new WeakMap<Message, { vendor: Vendor; sources: unknown[]; json: string }>();
  return (messages, vendor) => {
    const count = messages.findLastIndex(({ role }) => role === 'assistant');
    const before = messages[count - 1];
    const known = before && byLastMessage.get(before);
    if (before) byLastMessage.delete(before);
    const goesOn = known?.vendor === vendor && areMadeFrom(messages, count, known.sources);
    const history = goesOn ? known : { vendor, sources: [] as unknown[], json: '' };
    const added = goesOn ? messages.slice(count) : messages;
    for (const message of added) forEachSource(message, (value) => history.sources.push(value));
    history.json = append(history.json, encode(added, vendor));
    if (added.length > 0) byLastMessage.set(messages.at(-1) as Message, history);
    return history.json;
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
