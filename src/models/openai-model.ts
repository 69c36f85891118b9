import type { OpenAI } from 'openai';
import { ToolwrightError } from '../core/errors.js';
import type { Model, ModelRequest, ModelResponse } from '../core/model.js';
import { chatFormat } from './chat-format.js';
import { markOrigin, withHistoryRecovery } from './history/index.js';
import { OllamaWindow } from './ollama-window.js';
import { baseUrlOf, createConnection, type ClientOptions, type OpenAIClient } from './openai-client.js';
import { connectionTo, type Connection } from './post.js';
import type { Target } from './profiles/profile.js';
import { problemWithProfile, targetOf, type ProfileOption } from './profiles/target.js';
import { responsesFormat } from './responses-format.js';
import { RESPONSES } from './responses-items.js';
import { createTransport, type TransportOptions } from './transport.js';

/** Where `openaiModel` sends its requests, and how. */
export interface OpenAIModelOptions extends ClientOptions, TransportOptions {
  /** What the server takes. By default the base URL shows it; name or extend one for a gateway or a server of your own. */
  profile?: ProfileOption | undefined;
  /** By default `'responses'` for OpenAI and Azure, and `'chat'` (Chat Completions) for any other server. */
  api?: 'responses' | 'chat' | undefined;
  /** The tokens that the model can read and write in one request. Without it, a prompt is compacted once it is refused. */
  contextWindow?: number | undefined;
  /** A client of your own, such as `AzureOpenAI`, in place of `baseURL`, `apiKey` and `fetch`. */
  client?: OpenAIClient | undefined;
}

const FORMATS = { responses: responsesFormat, chat: chatFormat };

function problemWith(name: unknown, options: OpenAIModelOptions): string | undefined {
  const { api, client, timeoutMs = 1, maxRetries = 0, contextWindow = 1 } = options;
  if (typeof name !== 'string' || !name.trim()) return "the first argument must be a model's name";
  if (api !== undefined && !Object.hasOwn(FORMATS, api)) return "api must be 'responses' or 'chat'";
  if (client && typeof client.post !== 'function') return "client must be an instance of the openai package's client";
  if (client && (options.baseURL ?? options.apiKey ?? options.fetch))
    return 'set baseURL, apiKey and fetch on the client, not beside it';
  if (!(contextWindow >= 1)) return 'contextWindow must be at least 1';
  if (!(timeoutMs > 0)) return 'timeoutMs must be above zero';
  return maxRetries >= 0 ? problemWithProfile(options.profile) : 'maxRetries must be zero or more';
}

/**
 * A model at OpenAI, or at any server that imitates it. Nothing is loaded, and the environment is not read, until it is used.
 *
 * @example
 * const hosted = openaiModel('gpt-5');
 * const local = openaiModel('qwen3', { baseURL: 'http://localhost:11434/v1' });
 */
export function openaiModel(name: string, options: OpenAIModelOptions = {}): Model {
  const place = `openaiModel(${JSON.stringify(name)})`;
  const problem = problemWith(name, options);
  if (problem) throw new ToolwrightError('invalid_model_options', `${place}: ${problem}.`);

  let respond: Model['respond'] | undefined;
  const client = options.client as OpenAI | undefined;
  let connection = client && connectionTo(client);
  let creating: Promise<Connection> | undefined;
  let ollama: OllamaWindow | undefined;
  let known: { baseURL: string; target: Target } | undefined;
  const baseURL = () => connection?.client.baseURL ?? baseUrlOf(options);
  const hosts = () => (target().profile.api === 'responses' ? RESPONSES : undefined);

  /** Until the first request, the environment may still change the base URL. */
  function target(): Target {
    const url = baseURL();
    if (known?.baseURL !== url) {
      known = { baseURL: url, target: targetOf(name, client ?? { baseURL: url }, options.profile, options.api) };
    }
    return known.target;
  }

  async function connect(request: ModelRequest): Promise<ModelResponse> {
    request.signal?.throwIfAborted();
    // Runs that start together share one client, and a failure is not kept: the key may be set by the next run.
    connection ??= await (creating ??= createConnection(place, options).finally(() => (creating = undefined)));
    if (!respond) {
      const to = target();
      const send = createTransport(connection, place, options);
      if (to.profile.cutsPrompts && !options.contextWindow) ollama = new OllamaWindow(connection, name, place);
      const format = FORMATS[to.profile.api];
      const marked = (response: ModelResponse) => {
        markOrigin(response.message, to.rules.origin);
        return response;
      };
      const ask = (next: ModelRequest) =>
        (ollama?.check(next).then(() => format(next, to, send)) ?? format(next, to, send)).then(marked);
      respond = withHistoryRecovery(ask, () => to.rules, place);
    }
    return respond(request);
  }

  return {
    name,
    get provider() {
      return target().profile.provider;
    },
    get baseURL() {
      return baseURL();
    },
    get maxTools() {
      return target().profile.maxTools;
    },
    get addsTools() {
      return target().profile.addsTools && hosts() === RESPONSES;
    },
    get contextWindow() {
      return options.contextWindow ?? ollama?.size;
    },
    get hosts() {
      return hosts();
    },
    respond(request) {
      const foreign = request.hostedTools?.find((tool) => tool.hostedBy !== hosts());
      if (!foreign) return (respond ?? connect)(request);
      const message = `${place} cannot run the hosted tool "${foreign.definition.type}", which needs ${foreign.hostedBy}. Remove the tool, or use api: 'responses' on a server that has it.`;
      return Promise.reject(new ToolwrightError('hosted_tool_unsupported', message));
    },
  };
}
