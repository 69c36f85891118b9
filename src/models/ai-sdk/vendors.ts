// All that differs between the makers of models, once the AI SDK has hidden their wire formats.
import type { JsonObject, JsonSchema } from '../../core/json.js';
import type { ModelRequest } from '../../core/model.js';
import { toGeminiOpenApiSchema } from '../../schema/dialects/gemini-openapi.js';
import { toGeminiSchema, toPortableSchema } from '../../schema/index.js';
import { CALLER } from '../added-tools/call-tool.js';
import { type HistoryRules, IMAGE_TYPES, MB, PDF } from '../history/index.js';
import { PROFILES, type ProfileName } from '../profiles/servers.js';
import { isPlainSchema } from './output-schema.js';
import { type Reasoning, bedrockClaudeReasoning, claudeReasoning, geminiReasoning } from './reasoning.js';
import { generationOf, isThinkingGemini, namedEffort } from './reasoning.js';
import type { AiSdkLanguageModel, ByProvider, Part } from './specification.js';

export interface Vendor {
  /** The names under which the provider reads its options; the first is also that of its tools. */
  keys: [string, ...string[]];
  /** Tools and answers are held to OpenAI's strict schemas, and at most 128 tools are taken. */
  isStrict?: boolean;
  schemaOf(schema: JsonSchema): JsonSchema;
  /** Whether the provider can hold this request's answer to the schema without harm to the rest of it. */
  holdsTo(schema: JsonSchema, request: ModelRequest): boolean;
  reasoning: Reasoning;
  /** AI SDK 7's own translation of the effort is not wanted. */
  hidesEffort?: boolean;
  /** While it thinks, it takes no forced call, and no turn that began without its thinking. */
  thinksByTurn?: boolean;
  /** The options that allow one call at a time. */
  oneCall?: JsonObject;
  /** The options that mark the end of what is to be cached. */
  cacheMark?: (ttl: { ttl?: string }) => ByProvider;
  /** It takes `promptCacheKey`. */
  takesCacheKey?: boolean;
  /** It takes deferred tools, and Claude's messages that add them to the prompt. */
  canAddTools?: boolean;
  /** What it takes in a history. It also fetches the links in the model's `supportedUrls`. */
  history: HistoryRules;
  /** Whether it can be sent a part of its own reply. */
  takesBack?: (part: Part) => boolean;
  /** A whole reply may come with no finish reason. */
  omitsFinish?: boolean;
}

/** The makers' own APIs take more than their OpenAI-compatible ones. */
const CLAUDE_HISTORY: HistoryRules = {
  ...PROFILES.anthropic,
  callIds: /^[\w-]{1,64}$/,
  mediaTypes: [...IMAGE_TYPES, PDF],
  links: [],
  maxFileBytes: 24 * MB,
};

const GEMINI_HISTORY: HistoryRules = {
  ...PROFILES.gemini,
  callIds: /^[\w-]{1,64}$/,
  mediaTypes: [...PROFILES.gemini.mediaTypes, PDF, 'audio/*', 'video/*'],
  links: [],
};

const profileOf = (name: string) => PROFILES[Object.hasOwn(PROFILES, name) ? (name as ProfileName) : 'plain'];

const hasTools = ({ tools, hostedTools = [] }: ModelRequest): boolean => tools.length + hostedTools.length > 0;

export const isForced = ({ settings: { toolChoice } }: ModelRequest): boolean =>
  toolChoice === 'required' || typeof toolChoice === 'object';

const other = (model: AiSdkLanguageModel): Vendor => ({
  keys: [ownKeyOf(model)],
  schemaOf: toPortableSchema,
  // Beside tools, a bare JSON mode is refused or keeps the model from calling them.
  holdsTo: (_, request) =>
    !hasTools(request) || (model as { supportsStructuredOutputs?: boolean }).supportsStructuredOutputs === true,
  reasoning: model.specificationVersion === 'v4' ? () => ({}) : namedEffort,
  history: profileOf(ownKeyOf(model)),
  omitsFinish: true,
});

const openai = ({ provider }: AiSdkLanguageModel): Vendor => ({
  // Its chat model is also pointed at servers that would refuse the field.
  takesCacheKey: provider.endsWith('.responses'),
  keys: ['openai'],
  isStrict: true,
  schemaOf: toPortableSchema,
  holdsTo: () => true,
  reasoning: namedEffort,
  oneCall: { parallelToolCalls: false },
  history: { ...PROFILES.openai, mediaTypes: [...IMAGE_TYPES, PDF, 'audio/wav', 'audio/mpeg'] },
});

/** Bedrock refuses a cache mark for these. */
const CLAUDE_WITHOUT_CACHE = /anthropic\.claude-(3-(haiku|sonnet|opus|5-sonnet)|v2|instant)/;

const claude = ({ provider, modelId }: AiSdkLanguageModel): Vendor => ({
  keys: ['anthropic'],
  schemaOf: toPortableSchema,
  // Elsewhere the provider stands in a forced tool for the format. Citations are refused beside it.
  holdsTo: (schema, { hostedTools }) =>
    provider === 'anthropic.messages' && generationOf(modelId) >= 4.5 && !hostedTools?.length && isPlainSchema(schema),
  reasoning: claudeReasoning,
  hidesEffort: true,
  thinksByTurn: true,
  oneCall: { disableParallelToolUse: true },
  cacheMark: CLAUDE_WITHOUT_CACHE.test(modelId)
    ? undefined
    : (ttl) => ({ anthropic: { cacheControl: { type: 'ephemeral', ...ttl } } }),
  canAddTools: true,
  history: CLAUDE_HISTORY,
  takesBack: ({ type, text }) => type !== 'text' || Boolean(text?.trim()),
});

function bedrockClaude(model: AiSdkLanguageModel): Vendor {
  const base = claude(model);
  return {
    ...base,
    keys: ['bedrock', 'amazonBedrock'],
    reasoning: bedrockClaudeReasoning,
    cacheMark: base.cacheMark && ((ttl) => ({ bedrock: { cachePoint: { type: 'default', ...ttl } } })),
    canAddTools: false,
  };
}

/** This dialect has no object of any fields, so a found tool's arguments go as text. */
function toOlderGeminiSchema(schema: JsonSchema): JsonSchema {
  if (schema !== CALLER.inputSchema) return toGeminiOpenApiSchema(schema);
  const asText = { type: 'string', description: 'Its arguments, as the JSON text of an object.' } as const;
  return { ...schema, properties: { ...schema.properties, arguments: asText } };
}

function gemini({ provider, modelId, specificationVersion }: AiSdkLanguageModel): Vendor {
  const takesJsonSchema = specificationVersion === 'v4';
  return {
    keys: provider.includes('vertex') ? ['google', 'googleVertex', 'vertex'] : ['google'],
    schemaOf: takesJsonSchema ? toGeminiSchema : toOlderGeminiSchema,
    holdsTo: (schema, request) =>
      modelId.includes('gemini') &&
      (takesJsonSchema || isPlainSchema(schema)) &&
      (!hasTools(request) || (generationOf(modelId) >= 3 && !isForced(request))),
    reasoning: geminiReasoning,
    hidesEffort: !isThinkingGemini(modelId),
    history: GEMINI_HISTORY,
    // The older provider would send executed code back as a function call with no response.
    takesBack: ({ toolName, providerExecuted, type }) =>
      takesJsonSchema || !(providerExecuted ?? type === 'tool-result') || Boolean(toolName?.startsWith('server:')),
  };
}

/** The first match counts, against `provider modelId`. A proxy may give a provider any name. */
const VENDORS: [RegExp, (model: AiSdkLanguageModel) => Vendor][] = [
  [/^(openai|azure)\./, openai],
  [/^(openrouter|\S*\.(chat|responses|completion) )/, other],
  [/^amazon-bedrock .*claude/, bedrockClaude],
  [/^amazon-bedrock /, (model) => ({ ...other(model), history: CLAUDE_HISTORY })],
  [/^\S*anthropic| .*claude/, claude],
  [/^google| .*gemini/, gemini],
];

export const vendorOf = (model: AiSdkLanguageModel): Vendor =>
  (VENDORS.find(([pattern]) => pattern.test(`${model.provider} ${model.modelId}`))?.[1] ?? other)(model);

/** The key that a provider derives from its own name. */
export const ownKeyOf = ({ provider }: AiSdkLanguageModel): string => provider.replace(/^amazon-|\..*/g, '');

const TELEMETRY_NAMES: [RegExp, string][] = [
  [/bedrock/i, 'aws.bedrock'],
  [/vertex/i, 'gcp.vertex_ai'],
  [/^google/, 'gcp.gemini'],
  [/^azure/, 'azure.ai.openai'],
  [/^mistral/, 'mistral_ai'],
  [/^xai/, 'x_ai'],
];

/** The provider as OpenTelemetry names it. */
export const telemetryNameOf = (model: AiSdkLanguageModel): string =>
  TELEMETRY_NAMES.find(([pattern]) => pattern.test(model.provider))?.[1] ?? ownKeyOf(model);
