// How `reasoningEffort` is put to Claude and Gemini. Before AI SDK 7, a provider takes only its own options.
import { ToolwrightError } from '../../core/errors.js';
import { isRecord, type JsonObject } from '../../core/json.js';
import type { AiSdkLanguageModel } from './specification.js';

const BUDGETS = { none: 0, minimal: 1024, low: 4096, medium: 10_240, high: 16_384, xhigh: 24_576, max: 24_576 };
type Effort = keyof typeof BUDGETS;

/** Gives the options to add to those that the user gave, which decide wherever they speak of reasoning. */
export type Reasoning = (effort: string | undefined, model: AiSdkLanguageModel, given: JsonObject) => JsonObject;

function checked(effort: string): Effort {
  if (Object.hasOwn(BUDGETS, effort)) return effort as Effort;
  const known = Object.keys(BUDGETS).join(', ');
  throw new ToolwrightError('invalid_model_settings', `modelSettings.reasoningEffort "${effort}" is none of ${known}.`);
}

/** 4.5 for `claude-sonnet-4-5-20250929` or `gemini-4.5-pro`. A name without a number is an alias of the newest. */
export function generationOf(modelId: string): number {
  const [, major, minor = 0] = /(?:claude|gemini)-(?:[a-z]+-)*v?(\d{1,2})(?:[.-](\d))?(?!\d)/.exec(modelId) ?? [];
  return major ? Number(`${major}.${minor}`) : Infinity;
}

function claudeThinking(effort: Effort, modelId: string): { thinking: JsonObject; effort?: string } {
  const generation = generationOf(modelId);
  if (effort === 'none' || generation < 3.7) return { thinking: { type: 'disabled' } };
  if (generation < 4.6) return { thinking: { type: 'enabled', budgetTokens: BUDGETS[effort] } };
  const level = effort === 'minimal' ? 'low' : effort === 'xhigh' && generation < 4.7 ? 'high' : effort;
  // Unless asked for a summary, newer models send their thinking as a signature alone.
  return { thinking: { type: 'adaptive', display: 'summarized' }, effort: level };
}

export const claudeReasoning: Reasoning = (effort, { modelId }, { thinking, effort: level }) =>
  effort === undefined
    ? {}
    : { ...claudeThinking(checked(effort), modelId), ...(thinking && { thinking }), ...(level && { effort: level }) };

export const bedrockClaudeReasoning: Reasoning = (effort, { modelId }, given): JsonObject => {
  if (effort === undefined || given.reasoningConfig) return {};
  const { thinking, effort: level } = claudeThinking(checked(effort), modelId);
  return { reasoningConfig: { ...thinking, ...(level && { maxReasoningEffort: level }) } };
};

function geminiThinking(effort: Effort, modelId: string): JsonObject {
  const generation = generationOf(modelId);
  // Pro cannot stop thinking.
  if (generation < 3) return { thinkingBudget: Math.max(BUDGETS[effort], modelId.includes('-pro') ? 128 : 0) };
  if (effort === 'none' || effort === 'minimal')
    return { thinkingLevel: generation < 3.7 && modelId.includes('-flash') ? 'minimal' : 'low' };
  const isOffered = effort === 'low' || (effort === 'medium' && !modelId.includes('gemini-3-pro'));
  return { thinkingLevel: isOffered ? effort : 'high' };
}

export const isThinkingGemini = (modelId: string): boolean =>
  modelId.includes('gemini') && generationOf(modelId) >= 2.5 && !/image|banana|tts|audio/.test(modelId);

/** Gemini shows its thoughts only when asked to, and refuses to be asked when it does not think. */
export const geminiReasoning: Reasoning = (effort, { modelId, specificationVersion }, given): JsonObject => {
  const own = isRecord(given.thinkingConfig) ? given.thinkingConfig : {};
  if (!isThinkingGemini(modelId)) return {};
  const isSet = own.thinkingBudget !== undefined || own.thinkingLevel !== undefined;
  const level = effort === undefined || isSet ? undefined : checked(effort);
  const thinksUnasked = isSet || !modelId.includes('2.5-flash-lite');
  const thinks = level ? level !== 'none' : thinksUnasked && own.thinkingBudget !== 0;
  const amount = level && specificationVersion !== 'v4' ? geminiThinking(level, modelId) : {};
  return { thinkingConfig: { ...(thinks && { includeThoughts: true }), ...amount, ...own } };
};

export const namedEffort: Reasoning = (effort, _model, given): JsonObject =>
  effort === undefined || given.reasoningEffort ? {} : { reasoningEffort: effort };
