import 'reflect-metadata';

export { file, image } from './core/attachment.js';
export { ToolContext, type RunContext, type ToolContextInit } from './core/context.js';
export { ToolError, ToolwrightError } from './core/errors.js';
export type { Decision, PendingCall } from './core/decision.js';
export type { Constructor, Json, JsonObject, JsonSchema } from './core/json.js';
export type {
  AssistantMessage,
  Attachment,
  Citation,
  ContentPart,
  Message,
  SystemMessage,
  ToolCall,
  ToolMessage,
  UserMessage,
} from './core/message.js';
export type { AddedTools, HostedTool, Model, ModelRequest, ModelResponse, ModelSettings } from './core/model.js';
export { respondWithAddedTools } from './models/added-tools/call-tool.js';
export type { CallOptions } from './core/call-options.js';
export { redact, registerSecret, removeSecrets } from './core/secrets.js';
export type {
  Guidance,
  Invocation,
  Issue,
  Tool,
  ToolFailure,
  ToolGuard,
  ToolMiddleware,
  ToolResult,
  ToolSpec,
  ToolSuccess,
} from './core/tool.js';
export type { StepUsage, TokenCounts, Usage } from './core/usage.js';
export type { Verdict } from './core/verdict.js';

export type { Infer, Schema } from './schema/contract.js';
export { type Dialect, renderTool, toStrictSchema } from './schema/dialects/index.js';
export type { StandardSchema } from './schema/standard-schema.js';

export type { ToolOptions } from './registry/tool-options.js';
export { describeError } from './registry/failure.js';
export { createFunctionTool, type FunctionToolOptions } from './registry/function-tool.js';
export { instructionsFor } from './registry/guidance.js';
export type { Embed } from './core/meaning-index.js';
export { dataOf } from './registry/success.js';
export { toJson } from './registry/to-json.js';
export { ToolRegistry, type SearchOptions } from './registry/tool-registry.js';

export { extractTools, hasTools } from './decorators/extract-tools.js';
export type { SdkToolOptions } from './decorators/sdk/options.js';
export { toolsFrom } from './decorators/sdk/tools-from.js';
export { tool, type ToolDecorator } from './decorators/tool.js';
export { toolset, type InstructionsContext, type ToolsetOptions } from './decorators/toolset.js';

export type { HostedApprovalRequest, HostedMcpTool } from './models/hosted-approval.js';
export {
  codeInterpreterTool,
  fileSearchTool,
  hostedMcpTool,
  hostedTool,
  webSearchTool,
  type CodeInterpreterOptions,
  type FileSearchOptions,
  type HostedMcpOptions,
  type WebSearchOptions,
} from './models/hosted-tools.js';
export type { OpenAIClient } from './models/openai-client.js';
export { openaiModel, type OpenAIModelOptions } from './models/openai-model.js';
export type { AiSdkProviderTool } from './models/ai-sdk/provider-tools.js';
export type { ModelChoice } from './models/to-model.js';
export type { HistoryRules } from './models/history/rules.js';
export type { Profile } from './models/profiles/profile.js';
export type { ProfileName } from './models/profiles/servers.js';

export type { AgentToolOptions } from './agent/agent-tool.js';
export { Agent, type AnyAgent } from './agent/agent.js';
export type { Price, Prices } from './agent/billing/prices.js';
export type { AgentConfig, RunOptions } from './agent/config.js';
export { ConversationStore } from './agent/conversations/conversation-store.js';
export type { Conversation, ConversationOptions, StoredPause } from './agent/conversations/conversation.js';
export type { EntryFilter, StoredEntry } from './agent/conversations/entries.js';
export { MemoryStore } from './agent/conversations/memory-store.js';
export { trimMessages } from './agent/conversations/trim.js';
export { GuardrailError, MaxIterationsError, RunError } from './agent/errors.js';
export type { RunInput } from './agent/history.js';
export type { Decisions, RunEnd, RunState, StepEvent } from './agent/loop/loop.js';
export type { AgentView, ModelReply, ModelStep, Plugin, Run, RunStep, ToolOutcome, ToolStep } from './agent/plugin.js';
export type { CompletedRun, PausedRun, RunEvent, RunResult } from './agent/result.js';
export type { Budget, CompactionOptions, Guardrail, Guardrails, ToolSearch } from './agent/settings.js';

export { configureTracing, trace, type TracingOptions } from './tracing/index.js';
