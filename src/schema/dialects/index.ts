import { ToolwrightError } from '../../core/errors.js';
import type { JsonObject, JsonSchema } from '../../core/json.js';
import type { ToolPolicy, ToolSpec } from '../../core/tool.js';
import { toGeminiSchema } from './gemini.js';
import { toPortableSchema } from './portable.js';
import { toStrictSchema } from './strict.js';

export { toStrictSchema };

/** `'openai'` is the Responses API, and `'openai-chat'` is Chat Completions. */
export type Dialect = 'openai' | 'openai-chat' | 'anthropic' | 'gemini' | 'mcp';

type Renderable = ToolSpec & Pick<ToolPolicy, 'readOnly' | 'idempotent'>;

function strictParameters(tool: ToolSpec): JsonSchema | undefined {
  if (tool.strict === false) return undefined;
  const strict = toStrictSchema(tool.inputSchema);
  return 'schema' in strict ? strict.schema : undefined;
}

const RENDERERS: Record<Dialect, (tool: Renderable) => object> = {
  // Responses turns strict mode on when the field is missing, so it is always stated.
  openai(tool) {
    const { name, description } = tool;
    const strict = strictParameters(tool);
    const parameters = strict ?? toPortableSchema(tool.inputSchema);
    return { type: 'function', name, description, parameters, strict: strict !== undefined };
  },
  'openai-chat'(tool) {
    const { name, description } = tool;
    const strict = strictParameters(tool);
    const parameters = strict ?? toPortableSchema(tool.inputSchema);
    return { type: 'function', function: { name, description, parameters, ...(strict && { strict: true }) } };
  },
  // Anthropic limits strict schemas per request, so no single tool can know that it fits.
  anthropic: ({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: toPortableSchema(inputSchema),
  }),
  gemini: ({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: toGeminiSchema(inputSchema),
  }),
  mcp({ name, description, inputSchema, outputSchema, readOnly, idempotent }) {
    const annotations = { ...(readOnly && { readOnlyHint: true }), ...(idempotent && { idempotentHint: true }) };
    return {
      name,
      description,
      inputSchema: toPortableSchema(inputSchema),
      // Clients of protocol versions before 2026-07-28 refuse a whole list over one output that is not an object.
      ...(outputSchema?.type === 'object' && { outputSchema }),
      ...(Object.keys(annotations).length > 0 && { annotations }),
    };
  },
};

/**
 * Gives a tool's entry for a provider's list of tools. The same tool always gives the same bytes, so prompt caches
 * hit. The schema inside the entry is shared, so never change it.
 *
 * @example
 * const tools = [...registry].map((tool) => renderTool(tool, 'anthropic'));
 */
export function renderTool(tool: Renderable, dialect: Dialect): JsonObject {
  if (!Object.hasOwn(RENDERERS, dialect)) {
    const known = Object.keys(RENDERERS).join(', ');
    throw new ToolwrightError('unknown_dialect', `renderTool: there is no dialect "${dialect}". Use one of: ${known}.`);
  }
  return RENDERERS[dialect](tool) as JsonObject;
}
