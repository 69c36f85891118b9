import { randomInt } from 'node:crypto';
import type { LlamaChatResponseFunctionCallParamsChunk } from 'node-llama-cpp' with { 'resolution-mode': 'import' };
import { ToolwrightError, messageOf } from '../core/errors.js';
import { newId } from '../core/ids.js';
import type { ToolCall } from '../core/message.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import type { Engine } from './engine.js';
import { toChatHistory } from './history.js';
import { samplingOf } from './sampling.js';
import { planTurn, steer, type Turn } from './turn.js';

/** Room for call syntax, which is written for the model and is not counted as its output. */
const SYNTAX_TOKENS = 64;

/** Generates one reply. The engine must be idle. */
export async function generate({ library, sequence, formats }: Engine, request: ModelRequest): Promise<ModelResponse> {
  const { settings, signal } = request;
  const turn = planTurn(request);
  const reasons = !turn.mustCall && (settings.reasoningEffort ?? 'none') !== 'none';
  const chatWrapper = steer(library, reasons ? formats.reasoning : formats.direct, turn);
  const chatHistory = toChatHistory(request.instructions, request.messages);

  const prompt = chatWrapper.generateContextState({ chatHistory }).contextText.tokenize(sequence.model.tokenizer);
  const room = sequence.contextSize - prompt.length - SYNTAX_TOKENS;
  const overflow = (): never => {
    throw new ToolwrightError(
      'model_context_exceeded',
      `localModel: a prompt of ${prompt.length} tokens leaves no room for the reply in a context of ${sequence.contextSize}. Raise contextSize, or send fewer messages or tools.`,
    );
  };
  if (room <= 0) overflow();

  const cachedTokens = sequence.compareContextTokens(prompt).firstDifferentIndex;
  const outputBefore = sequence.tokenMeter.usedOutputTokens;
  let reasoningTokens = 0;
  const reply = new Reply(turn, request);
  const chat = new library.LlamaChat({ contextSequence: sequence, chatWrapper });
  const usage = () => {
    const outputTokens = sequence.tokenMeter.usedOutputTokens - outputBefore;
    return { inputTokens: prompt.length, outputTokens, cachedTokens, reasoningTokens };
  };
  let isCutOff = false;
  let fault = 'The reply ended in the middle of a call.';
  try {
    const { metadata } = await chat.generateResponse(chatHistory, {
      functions: turn.callable,
      maxParallelFunctionCalls: turn.mostCalls,
      maxTokens: Math.min(settings.maxTokens ?? room, room),
      ...samplingOf(settings, reasons, sequence.model.fileInfo.metadata.general),
      // The default seed is the current second, which makes a quick retry repeat itself.
      seed: typeof settings.extra?.seed === 'number' ? settings.extra.seed : randomInt(2 ** 31),
      // Calls and answers must repeat names, ids and figures exactly.
      repeatPenalty: false,
      // Left alone, a full context silently drops earlier messages.
      contextShift: { size: overflow },
      signal,
      onResponseChunk: ({ type, text, tokens }) => {
        if (type === 'segment') {
          reasoningTokens += tokens.length;
          reply.addReasoning(text);
        } else reply.addText(text);
      },
      onFunctionCallParamsChunk: (chunk) => reply.addArguments(chunk),
    });
    isCutOff = metadata.stopReason === 'maxTokens';
  } catch (error) {
    // The grammar lets a few invalid values by, such as 1e-1 for an integer. Validation tells the model of those.
    if (!(error instanceof library.LlamaJsonSchemaValidationError || error instanceof SyntaxError)) {
      if (!signal?.aborted) request.onDiscarded?.(usage());
      throw error;
    }
    fault = messageOf(error);
  } finally {
    chat.dispose();
  }

  if (reply.isInCall && !isCutOff) {
    return { message: { role: 'assistant', content: '' }, finishReason: 'malformed_call', fault, usage: usage() };
  }
  const { content, toolCalls } = reply;
  const reasoning = reply.reasoning.trim();
  return {
    message: {
      role: 'assistant',
      content,
      ...(reasoning && { reasoning }),
      ...(toolCalls.length > 0 && { toolCalls }),
    },
    finishReason: isCutOff ? 'length' : toolCalls.length > 0 ? 'tool_calls' : 'stop',
    usage: usage(),
  };
}

/** Gathers a reply from its pieces, and passes them on to a caller that streams. */
class Reply {
  content = '';
  reasoning = '';
  isInCall = false;
  readonly toolCalls: ToolCall[] = [];
  private callId = newId('call');
  private arguments = '';
  private isAnswered = false;

  constructor(
    private readonly turn: Turn,
    private readonly request: ModelRequest,
  ) {}

  addText(piece: string): void {
    const text = this.content ? piece : piece.trimStart();
    if (!text) return;
    this.content += text;
    this.request.onText?.(text);
  }

  addReasoning(piece: string): void {
    const text = this.reasoning ? piece : piece.trimStart();
    if (!text) return;
    this.reasoning += text;
    this.request.onReasoning?.(text);
  }

  addArguments({ functionName: name, paramsChunk, done }: LlamaChatResponseFunctionCallParamsChunk): void {
    if (this.isAnswered) return;
    this.isInCall = !done;
    // JSON has no line break inside a string; the grammar ends the arguments with some.
    const text = paramsChunk.replaceAll('\n', '');
    if (name === this.turn.answerTool) {
      // An answer that follows a call in the same reply was written without its result.
      if (this.toolCalls.length > 0) return;
      this.addText(text);
      this.isAnswered = done;
      return;
    }
    this.arguments += text;
    if (text) this.request.onArguments?.({ callId: this.callId, name, text });
    if (!done) return;
    const call = { id: this.callId, name, arguments: this.arguments };
    [this.callId, this.arguments] = [newId('call'), ''];
    this.toolCalls.push(call);
    this.request.onToolCall?.(call);
  }
}
