import type { JsonObject, JsonSchema } from './json.js';
import type { AssistantMessage, Message, ToolCall } from './message.js';
import type { ToolSpec } from './tool.js';
import type { TokenCounts } from './usage.js';

/** How a model samples and how much it may write. What is left out is the provider's default. */
export interface ModelSettings {
  temperature?: number | undefined;
  topP?: number | undefined;
  maxTokens?: number | undefined;
  reasoningEffort?: string | undefined;
  parallelToolCalls?: boolean | undefined;
  /** `'required'` and a named tool hold for the first turn only, so that they cannot loop. */
  toolChoice?: 'auto' | 'none' | 'required' | { name: string } | undefined;
  /** Fields added to the provider's request body as they are. */
  extra?: JsonObject | undefined;
}

/** A tool that the provider runs itself, such as web search. */
export interface HostedTool {
  /** The wire format that can run it, such as `'openai.responses'`. */
  hostedBy: string;
  /** The entry for the request's tool list. */
  definition: JsonObject & { type: string };
}

/** Tools that join a prompt part of the way through it, so that what comes before stays in the provider's cache. */
export interface AddedTools {
  /** How many of the request's messages come before them. */
  at: number;
  tools: readonly ToolSpec[];
  /** What their toolsets say of their use, or `''`. */
  guidance: string;
}

/**
 * Messages, tools and the `tools` array are never changed once sent, and are the same objects from turn to turn, so
 * a model may cache their serialised form by identity.
 */
export interface ModelRequest {
  instructions?: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  /** What tool search has found, in order. Only a model that `addsTools` is given this. */
  addedTools?: readonly AddedTools[] | undefined;
  hostedTools?: readonly HostedTool[];
  /** The ids of the `hosted` calls that the provider is to make now. Such a request must never be sent twice. */
  approvedCalls?: readonly string[];
  /** The final answer must be JSON text of this object schema. */
  outputSchema?: JsonSchema;
  settings: ModelSettings;
  /** The same for the requests that start alike, so that a provider can send them to one cache. It names no user. */
  cacheKey?: string | undefined;
  signal?: AbortSignal;
  /** Asks for a streamed reply, and receives each piece of its text. */
  onText?: (text: string) => void;
  /** While streaming, receives each piece of the model's reasoning. */
  onReasoning?: (text: string) => void;
  /** While streaming, receives each piece of a call's JSON arguments. `callId` is the id that the model gave. */
  onArguments?: (delta: { callId: string; name: string; text: string }) => void;
  /** Lets a failed stream be tried again after reasoning or arguments were received, and is told that those are void. */
  onRestart?: (reason: string) => void;
  /** Its text is not shown as the answer, and so may be made void too. */
  isTextDraft?: boolean;
  /**
   * While streaming, receives each call in order, as soon as its arguments are complete. A model may skip this. It gives
   * `false` if it has started nothing.
   */
  onToolCall?: (call: ToolCall) => unknown;
  /** Is told of each attempt that may be billed although its reply is not given, with its counts if there are any. */
  onDiscarded?: (usage?: TokenCounts) => void;
  /** Is told the counts of the attempt under way as they arrive, so that one that is cancelled can be billed. */
  onCounts?: (usage: TokenCounts) => void;
  /** Is told of a finished request that the model carries on with another. It throws if no other may be sent. */
  onContinued?: (usage?: TokenCounts) => void;
  /** Another model takes the request if this one is down or at its limit, so that is not worth waiting out. */
  hasFallback?: boolean;
}

/** A model's whole answer to one request. */
export interface ModelResponse {
  /** Call ids may be empty or repeated: the runner replaces those. */
  message: AssistantMessage;
  /**
   * `length`: cut off by a token limit. `refusal`: declined by the model or a content filter. `malformed_call`: the
   * provider could not read a call that the model wrote, so nothing of the message stands.
   */
  finishReason: 'stop' | 'tool_calls' | 'length' | 'refusal' | 'malformed_call';
  /** What the provider said is wrong with a malformed call. */
  fault?: string;
  usage?: TokenCounts;
  id?: string;
  model?: string;
}

/**
 * A language model. `respond` rejects, and never resolves with a partial reply, when aborted or cut short.
 *
 * @example
 * const parrot: Model = {
 *   name: 'parrot',
 *   provider: 'local',
 *   respond: async () => ({ message: { role: 'assistant', content: 'Hello' }, finishReason: 'stop' }),
 * };
 */
export interface Model {
  readonly name: string;
  /** As OpenTelemetry names it, such as `'anthropic'` or `'gcp.gemini'`. */
  readonly provider: string;
  /** Where its requests go, if that is known. */
  readonly baseURL?: string | undefined;
  /** The {@link HostedTool.hostedBy} whose tools this model can run. */
  readonly hosts?: string;
  /** The most tools one request may carry; 128 when absent. */
  readonly maxTools?: number;
  /** It takes a request's `addedTools`. Any other model reads them in its messages, and calls them through one tool. */
  readonly addsTools?: boolean | undefined;
  /** The tokens that it can read and write in one request, if that is known. */
  readonly contextWindow?: number | undefined;
  /** Of a list of models, its members in order. */
  readonly fallbacks?: readonly Model[];
  respond(request: ModelRequest): Promise<ModelResponse>;
}
