// A request is joined from pieces of JSON text, each made once, since most of it repeats from turn to turn.
import { ToolwrightError } from '../core/errors.js';
import { isRecord, type JsonObject, type JsonSchema } from '../core/json.js';
import type { ToolSpec } from '../core/tool.js';
import { renderTool, toStrictSchema, type Dialect } from '../schema/dialects/index.js';
import { memoise } from '../schema/memoise.js';
import { wellFormedJson } from './history/well-formed.js';
import type { Profile } from './profiles/profile.js';

/** Joins the members of a JSON array. Unlike `Array.join`, it copies nothing until the body is sent. */
export const append = (list: string, json: string): string => (list && json ? `${list},${json}` : list || json);

type ToolList = (tools: readonly ToolSpec[]) => string;

function toolListEncoder(dialect: Dialect, strict: boolean): ToolList {
  const encode = memoise((tool: ToolSpec) => {
    const { name, description, inputSchema } = tool;
    return wellFormedJson(
      JSON.stringify(renderTool(strict ? tool : { name, description, inputSchema, strict }, dialect)),
    );
  });
  return memoise((tools: readonly ToolSpec[]) => tools.map(encode).join(','));
}

export function toolsEncoder(dialect: Dialect): (tools: readonly ToolSpec[], profile: Profile) => string {
  const [strict, loose] = [toolListEncoder(dialect, true), toolListEncoder(dialect, false)];
  return (tools, profile) => (profile.strict ? strict : loose)(tools);
}

const strictFormat = memoise((schema: JsonSchema) => {
  const strict = toStrictSchema(schema);
  return 'schema' in strict ? { name: 'output', schema: strict.schema, strict: true } : undefined;
});

/** The fields that both APIs use to describe a structured answer. */
export const outputFormat = (schema: JsonSchema, profile: Profile): object =>
  (profile.strict && strictFormat(schema)) || { name: 'output', schema, strict: false };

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
  return `${wellFormedJson(JSON.stringify(fields)).slice(0, -1)}${tools && `,"tools":[${tools}]`},"${historyKey}":[${history}]}`;
}
