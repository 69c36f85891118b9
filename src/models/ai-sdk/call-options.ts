import type { JsonObject, JsonSchema } from '../../core/json.js';
import type { ModelRequest, ModelSettings } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import { renderTool, toStrictSchema } from '../../schema/dialects/index.js';
import { toGeminiSchema, toPortableSchema } from '../../schema/index.js';
import { promptOf } from './prompt.js';
import type { AiSdkLanguageModel } from './specification.js';

/** The options of `aiSdkModel`. */
export interface AiSdkModelOptions {
  /** As in the AI SDK: `{ anthropic: { thinking: { type: 'enabled', budgetTokens: 2000 } } }`. */
  providerOptions?: Record<string, JsonObject>;
  headers?: Record<string, string>;
  /** How often a passing failure is tried again; twice by default. */
  maxRetries?: number;
}

/** The key under which a provider reads its options. */
const vendorOf = ({ provider }: AiSdkLanguageModel): string => provider.replace(/^amazon-|\..*/g, '');

const isOpenAI = (vendor: string): boolean => vendor === 'openai' || vendor === 'azure';

function toolOf(tool: ToolSpec, vendor: string): object {
  const { name, description, inputSchema } = tool;
  const head = { type: 'function', name, description };
  if (!isOpenAI(vendor)) {
    return { ...head, inputSchema: (vendor === 'google' ? toGeminiSchema : toPortableSchema)(inputSchema) };
  }
  const { parameters, strict } = renderTool(tool, 'openai');
  return { ...head, inputSchema: parameters, strict };
}

function answerFormat(schema: JsonSchema | undefined, vendor: string): { schema?: JsonSchema; options?: JsonObject } {
  if (!schema) return {};
  if (!isOpenAI(vendor)) return { schema: toPortableSchema(schema) };
  const strict = toStrictSchema(schema);
  return 'schema' in strict ? strict : { schema: toPortableSchema(schema), options: { strictJsonSchema: false } };
}

/** Settings that the specification leaves to each provider's own options. */
function vendorSettings({ parallelToolCalls, reasoningEffort, extra }: ModelSettings, vendor: string): object {
  if (isOpenAI(vendor)) return { parallelToolCalls, reasoningEffort, ...extra };
  if (vendor === 'anthropic' && parallelToolCalls === false) return { disableParallelToolUse: true, ...extra };
  return { ...extra };
}

export function callOptionsOf(request: ModelRequest, model: AiSdkLanguageModel, options: AiSdkModelOptions): object {
  const { settings, tools } = request;
  const { toolChoice = 'auto' } = settings;
  const vendor = vendorOf(model);
  const { schema, options: formatOptions } = answerFormat(request.outputSchema, vendor);
  const own = { ...formatOptions, ...vendorSettings(settings, vendor), ...options.providerOptions?.[vendor] };
  return {
    prompt: promptOf(request, model),
    ...(tools.length > 0 && {
      tools: tools.map((tool) => toolOf(tool, vendor)),
      toolChoice: typeof toolChoice === 'string' ? { type: toolChoice } : { type: 'tool', toolName: toolChoice.name },
    }),
    responseFormat: schema && { type: 'json', name: 'output', schema },
    maxOutputTokens: settings.maxTokens,
    temperature: settings.temperature,
    topP: settings.topP,
    reasoning: settings.reasoningEffort,
    providerOptions: { ...options.providerOptions, [vendor]: own },
    headers: options.headers,
    abortSignal: request.signal,
  };
}
