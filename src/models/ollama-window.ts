// Ollama drops the start of a prompt that is too long, and says nothing. Its window depends on the machine's memory and
// the server's settings, and only its own API tells it.
import { ToolwrightError } from '../core/errors.js';
import type { Message } from '../core/message.js';
import type { ModelRequest } from '../core/model.js';
import type { Connection } from './post.js';

/** A prompt this short leaves room for a reply in the smallest default window. */
const SURELY_FITS = 2000;
/** On the high side, so that a prompt that fits is seldom refused. */
const BYTES_PER_TOKEN = 4;
const LOAD_TIMEOUT_MS = 300_000;

interface Running {
  models?: { name?: string; context_length?: number }[];
}

function textOf(message: Message): string {
  const { content } = message;
  if (typeof content !== 'string') return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return message.role === 'assistant'
    ? content + (message.toolCalls ?? []).map((it) => it.arguments).join('')
    : content;
}

function sizeOf({ instructions = '', tools, messages }: ModelRequest): number {
  const definitions = tools.map((tool) => tool.description + JSON.stringify(tool.inputSchema));
  const texts = [instructions, ...definitions, ...messages.map(textOf)];
  return texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) / BYTES_PER_TOKEN;
}

/** The window of one model at an Ollama server. It is asked for when a prompt first comes near the smallest. */
export class OllamaWindow {
  size: number | undefined;
  #isKnown = false;

  constructor(
    private readonly connection: Connection,
    private readonly model: string,
    private readonly place: string,
  ) {}

  /** Refuses a prompt that would be cut, as other servers do. */
  async check(request: ModelRequest): Promise<void> {
    const tokens = sizeOf(request);
    if (tokens > SURELY_FITS && !this.#isKnown) await this.#learn(request.signal);
    if (!this.size || tokens <= this.size) return;
    const message = `${this.place}: the prompt is longer than the ${this.size} tokens that Ollama gives this model. Shorten it, or raise OLLAMA_CONTEXT_LENGTH.`;
    throw Object.assign(new ToolwrightError('model_context_exceeded', message), { contextWindow: this.size });
  }

  async #learn(signal: AbortSignal | undefined): Promise<void> {
    const { connection, model } = this;
    const api = `${connection.client.baseURL.replace(/\/v1\/?$|\/$/, '')}/api`;
    const limit = AbortSignal.any([AbortSignal.timeout(LOAD_TIMEOUT_MS), ...(signal ? [signal] : [])]);
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    const running = async () =>
      ((await connection.askJson(`${api}/ps`, undefined, limit)) as Running).models?.find((it) =>
        names.includes(it.name?.toLowerCase() ?? ''),
      );
    try {
      // A request with no prompt only loads the model.
      const load = () => connection.askJson(`${api}/generate`, { model, stream: false }, limit);
      this.size = ((await running()) ?? (await load().then(running)))?.context_length;
      this.#isKnown = true;
    } catch (error) {
      // A proxy may pass on only the OpenAI routes. An outage is for the request itself to report.
      this.#isKnown = ((error as { status?: number }).status ?? 500) < 500;
    }
  }
}
