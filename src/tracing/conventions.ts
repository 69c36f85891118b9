import type { Attributes } from '@opentelemetry/api';
import type { Model } from '../core/model.js';
import { addUsage, spentBetween, usageOfStep } from '../core/usage.js';
import type { Operations } from './operations.js';
import { conventional, parsedIfJson, toAttribute } from './content.js';

/** How one kind of work appears as a span, after OpenTelemetry's GenAI conventions. */
export interface Convention<Start, End> {
  name(start: Start): string;
  /** It is a request to another system. */
  client?: boolean;
  atStart?(start: Start): Attributes;
  atEnd?(end: End, start: Start): Attributes;
  /** Of work that has ended in any way, also by throwing. */
  atClose?(start: Start): Attributes;
  /** For work that reports a failure as its result. */
  errorOf?(end: End): unknown;
  /** What users, tools and models wrote. There is no `end` when the work threw. */
  content?(start: Start, end?: End): Attributes;
}

function serverOf({ baseURL = '' }: Model): Attributes {
  const url = URL.parse(baseURL);
  if (!url) return {};
  const port = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  return { 'server.address': url.hostname.replace(/^\[|]$/g, ''), 'server.port': port };
}

export const conventions: {
  [Kind in keyof Operations]: Convention<Operations[Kind]['start'], Operations[Kind]['end']>;
} = {
  group: { name: ({ name }) => name },

  run: {
    name: ({ agentName }) => `invoke_agent ${agentName}`,
    atStart: ({ agentName, model, conversationId }) => ({
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': agentName,
      'gen_ai.provider.name': model.provider,
      'gen_ai.request.model': model.name,
      'gen_ai.conversation.id': conversationId,
    }),
    atEnd: ({ status, state }, { state: before }) => ({
      'toolwright.run.id': state.runId,
      'toolwright.run.status': status,
      'toolwright.run.last_agent': state.agentName,
      // What a resumed run spent earlier is on its earlier span.
      'gen_ai.usage.input_tokens': state.usage.inputTokens - before.usage.inputTokens,
      'gen_ai.usage.output_tokens': state.usage.outputTokens - before.usage.outputTokens,
      'toolwright.usage.cost': spentBetween(before.usage, state.usage).cost,
    }),
    errorOf: ({ error }) => error,
    content({ state }, end) {
      const answer = end?.status === 'completed' ? end.state.messages.at(-1) : undefined;
      return {
        'gen_ai.input.messages': state.iteration === 0 ? toAttribute(state.messages.map(conventional)) : undefined,
        'gen_ai.output.messages': answer && toAttribute([{ ...conventional(answer), finish_reason: 'stop' }]),
      };
    },
  },

  model: {
    name: ({ model }) => `chat ${model.name}`,
    client: true,
    atStart: ({ model, request: { settings, outputSchema, onText }, purpose, fallbackFor }) => ({
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': model.provider,
      'gen_ai.request.model': model.name,
      ...serverOf(model),
      'gen_ai.request.temperature': settings.temperature,
      'gen_ai.request.top_p': settings.topP,
      'gen_ai.request.max_tokens': settings.maxTokens,
      'gen_ai.request.stream': onText && true,
      'gen_ai.output.type': outputSchema && 'json',
      'toolwright.request.purpose': purpose,
      'toolwright.request.fallback_for': fallbackFor,
    }),
    atEnd: ({ id, model, finishReason, usage }, start) => ({
      // Some models learn where they are only by asking.
      ...serverOf(start.model),
      'gen_ai.response.id': id,
      'gen_ai.response.model': model,
      'gen_ai.response.finish_reasons': [finishReason],
      'gen_ai.usage.input_tokens': usage?.inputTokens,
      'gen_ai.usage.output_tokens': usage?.outputTokens,
      'gen_ai.usage.cache_read.input_tokens': usage?.cachedTokens,
      'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
      'gen_ai.usage.reasoning.output_tokens': usage?.reasoningTokens,
    }),
    atClose: ({ bill: { steps } }) => ({
      'toolwright.usage.cost': steps.length > 0 ? steps.map(usageOfStep).reduce(addUsage).cost : undefined,
      'toolwright.usage.discarded_attempts': steps.filter(({ discarded }) => discarded).length || undefined,
    }),
    content: ({ request: { instructions, messages, tools } }, end) => ({
      'gen_ai.system_instructions': instructions ? toAttribute([{ type: 'text', content: instructions }]) : undefined,
      'gen_ai.tool.definitions': toAttribute(
        tools.map(({ name, description, inputSchema }) => ({
          type: 'function',
          name,
          description,
          parameters: inputSchema,
        })),
      ),
      'gen_ai.input.messages': toAttribute(messages.map(conventional)),
      'gen_ai.output.messages': end && toAttribute([{ ...conventional(end.message), finish_reason: end.finishReason }]),
    }),
  },

  tool: {
    name: ({ tool }) => `execute_tool ${tool.name}`,
    atStart: ({ tool, callId }) => ({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool.name,
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.description': tool.description,
      'gen_ai.tool.call.id': callId,
    }),
    atEnd: (result) => ({ 'toolwright.tool.awaiting_approval': !result.ok && result.pending ? true : undefined }),
    errorOf: (result) => (result.ok || result.pending ? undefined : result.error),
    content: ({ args }, end) => ({
      'gen_ai.tool.call.arguments': toAttribute(parsedIfJson(args)),
      'gen_ai.tool.call.result': end?.ok ? toAttribute(parsedIfJson(end.text)) : undefined,
    }),
  },
};
