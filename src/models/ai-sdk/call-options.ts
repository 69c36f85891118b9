import type { JsonObject, JsonSchema } from '../../core/json.js';
import type { ModelRequest } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import { renderTool, toStrictSchema } from '../../schema/dialects/index.js';
import { markForCache } from './caching.js';
import { containerOf } from './container.js';
import { schemaInstruction } from './output-schema.js';
import { type Target, promptOf } from './prompt.js';
import { providerToolOf } from './provider-tools.js';
import { type ByProvider, type PromptMessage, providerKey } from './specification.js';
import { isThinking, withLegalThinking } from './thinking.js';
import { type Vendor, isForced, ownKeyOf } from './vendors.js';

/** The options of `aiSdkModel`. */
export interface AiSdkModelOptions {
  /** As in the AI SDK: `{ anthropic: { thinking: { type: 'enabled', budgetTokens: 2000 } } }`. */
  providerOptions?: Record<string, JsonObject> | undefined;
  headers?: Record<string, string> | undefined;
  /** How long Claude keeps a prompt cached: five minutes by default. `false` turns caching off. */
  cache?: '5m' | '1h' | false | undefined;
  /** The tokens that the model can read and write in one request. Without it, a prompt is compacted once it is refused. */
  contextWindow?: number | undefined;
  /**
   * Gives Claude the tools that tool search finds as deferred tools, by Anthropic's beta of mid-conversation tool changes.
   * The model must have that, as Opus 4.8 does, and so must the package: `@ai-sdk/anthropic` ignores it before 3.0.102.
   */
  addsTools?: boolean | undefined;
  /** The longest wait for a plain reply, or for a stream's next event; five minutes by default. */
  timeoutMs?: number | undefined;
  /** How often a passing failure is tried again; twice by default. */
  maxRetries?: number | undefined;
}

export interface CallOptions {
  prompt: PromptMessage[];
  providerOptions: ByProvider;
  [option: string]: unknown;
}

function toolOf(tool: ToolSpec, vendor: Vendor): object {
  const { name, description, inputSchema } = tool;
  if (!vendor.isStrict) return { type: 'function', name, description, inputSchema: vendor.schemaOf(inputSchema) };
  const { parameters, strict } = renderTool(tool, 'openai');
  return { type: 'function', name, description, inputSchema: parameters, strict };
}

function answerOf(request: ModelRequest, vendor: Vendor): { schema?: JsonSchema; told?: string; options?: JsonObject } {
  const { outputSchema } = request;
  if (!outputSchema) return {};
  const schema = vendor.holdsTo(outputSchema, request) ? vendor.schemaOf(outputSchema) : undefined;
  if (!vendor.isStrict) return { schema, told: schemaInstruction(outputSchema) };
  const strict = toStrictSchema(outputSchema);
  return 'schema' in strict ? strict : { schema, options: { strictJsonSchema: false } };
}

/** The settings that the specification leaves to each provider's own options, under the key that it reads. */
function ownOptions(request: ModelRequest, { model, vendor }: Target, all: ByProvider): [string, JsonObject] {
  const { settings, messages } = request;
  const key = vendor.keys.findLast((name) => name in all) ?? vendor.keys[0];
  const given = { ...containerOf(messages, model), ...settings.extra, ...all[key] };
  const oneCall = settings.parallelToolCalls === false ? vendor.oneCall : undefined;
  const cacheKey = vendor.takesCacheKey && request.cacheKey ? { promptCacheKey: request.cacheKey } : undefined;
  const own = { ...cacheKey, ...oneCall, ...given, ...vendor.reasoning(settings.reasoningEffort, model, given) };
  return [key, vendor.thinksByTurn ? withLegalThinking(own, messages, providerKey(model)) : own];
}

/** A call that cannot be forced is made likely: the chosen tool is the only one on offer. */
function toolsOf(request: ModelRequest, { model, vendor }: Target, mayForce: boolean) {
  const { toolChoice = 'auto' } = request.settings;
  const name = typeof toolChoice === 'object' ? toolChoice.name : undefined;
  const offered = name && !mayForce ? request.tools.filter((tool) => tool.name === name) : request.tools;
  const functions = offered.map((tool) => toolOf(tool, vendor));
  // A deferred tool is no part of the prompt until a message adds it, so this list may grow without harm to the cache.
  const deferred = (request.addedTools ?? [])
    .flatMap((added) => added.tools)
    .map((tool) => ({ ...toolOf(tool, vendor), providerOptions: { anthropic: { deferLoading: true } } }));
  const tools = [...(request.hostedTools ?? []).map((tool) => providerToolOf(tool, model)), ...functions, ...deferred];
  if (tools.length === 0) return { functions };
  const choice = name ? { type: 'tool', toolName: name } : { type: toolChoice };
  return { functions, tools, toolChoice: isForced(request) && !mayForce ? { type: 'auto' } : choice };
}

export function callOptionsOf(request: ModelRequest, target: Target, options: AiSdkModelOptions): CallOptions {
  const { model, vendor } = target;
  const { settings } = request;
  const { cache = '5m', providerOptions: given = {} } = options;
  const answer = answerOf(request, vendor);
  const [key, own] = ownOptions(request, target, given);
  const { functions, ...tools } = toolsOf(request, target, !(vendor.thinksByTurn && isThinking(own, model.modelId)));
  const instructions = [request.instructions, answer.told].filter((text) => text?.trim()).join('\n\n');
  const prompt = promptOf(request, instructions.toWellFormed(), target);
  // A user's own `cacheControl` would be a fifth mark.
  if (cache && vendor.cacheMark && !own.cacheControl)
    markForCache(prompt, functions, vendor.cacheMark(cache === '5m' ? {} : { ttl: cache }));
  const ownKey = ownKeyOf(model);

  return {
    prompt,
    ...tools,
    responseFormat: answer.schema && { type: 'json', name: 'output', schema: answer.schema },
    maxOutputTokens: settings.maxTokens,
    temperature: settings.temperature,
    topP: settings.topP,
    reasoning: vendor.hidesEffort ? undefined : settings.reasoningEffort,
    providerOptions: {
      ...given,
      // A gateway, or a provider that was given another name, has options of its own.
      ...(settings.extra && { [ownKey]: { ...settings.extra, ...given[ownKey] } }),
      [key]: { ...answer.options, ...own },
    },
    headers: options.headers,
  };
}
