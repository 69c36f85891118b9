import { ToolwrightError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import type { MaybePromise } from '../core/json.js';
import type { AssistantMessage, Citation } from '../core/message.js';
import type { ModelResponse } from '../core/model.js';
import type { TokenCounts } from '../core/usage.js';

/** A tool call for a scripted model or the test server to ask for. */
export interface ScriptedCall {
  name: string;
  /** Text is sent as it is, so it can be malformed. */
  args?: object | string;
  id?: string;
}

/** One turn of a model. */
export interface ScriptedTurn {
  reasoning?: string;
  text?: string;
  toolCalls?: ScriptedCall[];
  citations?: Citation[];
  /** By default `'tool_calls'` when there are calls, else `'stop'`. */
  finishReason?: ModelResponse['finishReason'];
  usage?: TokenCounts;
}

type Responder<Request, Reply> = (request: Request) => MaybePromise<Reply>;

/** Replies in order, or one function that answers every request. */
export type Script<Request, Reply> = readonly (Reply | Responder<Request, Reply>)[] | Responder<Request, Reply>;

export async function replyAt<Request, Reply>(
  script: Script<Request, Reply>,
  index: number,
  request: Request,
): Promise<Reply> {
  if (typeof script === 'function') return script(request);
  const entry = script[index];
  if (entry === undefined) {
    throw new ToolwrightError(
      'script_exhausted',
      `The script ran out: request ${index + 1} arrived, and its length is ${script.length}. ` +
        'Add a reply, or look at `requests` to see why the run went on.',
    );
  }
  return typeof entry === 'function' ? (entry as Responder<Request, Reply>)(request) : entry;
}

export function responseOf(turn: ScriptedTurn): ModelResponse {
  const { reasoning, text = '', toolCalls = [], citations, finishReason, usage } = turn;
  const message: AssistantMessage = { role: 'assistant', content: text };
  if (reasoning) message.reasoning = reasoning;
  if (toolCalls.length > 0) {
    message.toolCalls = toolCalls.map(({ name, args = {}, id = newId('call') }) => ({
      id,
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
    }));
  }
  if (citations) message.citations = citations;
  return { message, finishReason: finishReason ?? (message.toolCalls ? 'tool_calls' : 'stop'), usage };
}

/** Splits text into the pieces a stream carries: one word each. */
export const wordsOf = (text: string): string[] => text.match(/\s*\S+|\s+/g) ?? [];

/** Arguments stream in pieces of a few tokens, which may split anything but a character. */
export const piecesOf = (text: string): string[] => text.match(/[^]{1,16}/gu) ?? [];
