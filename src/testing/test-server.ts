import { STATUS_CODES, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from '../core/errors.js';
import { newId } from '../core/ids.js';
import type { Json, JsonObject } from '../core/json.js';
import { listen } from '../core/listen.js';
import { boundary } from '../core/text.js';
import { replyAt, responseOf, type Script, type ScriptedTurn } from './script.js';
import { chatWire } from './server-chat.js';
import { deliver, eventText, type Delivery, type Payload } from './server-delivery.js';
import { responsesWire } from './server-responses.js';
import { errorBody, type HistoryEntry, type ServerWire } from './server-wire.js';

/** A request that the test server received. */
export interface ServerRequest {
  api: 'chat' | 'responses';
  /** With the query string. */
  path: string;
  headers: IncomingHttpHeaders;
  body: JsonObject;
  /** The text of every tool result in the history, whichever the API. */
  toolResults: string[];
  /** Aborts when the response has ended or the client has hung up. */
  closed: AbortSignal;
}

/** One reply of the test server, which may be slow, malformed or an error. */
export interface ServerTurn extends ScriptedTurn, Delivery {
  /** An HTTP error, with `text` as its message. */
  status?: number;
  /** The whole body, in place of a well-formed one. A string is sent as it is. */
  body?: Json;
  /** The stream's events, in place of well-formed ones. A string is an event's raw data, such as `'[DONE]'`. */
  events?: (object | string)[];
}

/** A string is a final answer. */
export type ServerReply = string | ServerTurn;

/** Delays for every reply that names none of its own. */
export type TestServerOptions = Pick<Delivery, 'delayMs' | 'paceMs'>;

/** A running test server. Close it when the test ends. */
export interface TestServer extends AsyncDisposable {
  /** For any OpenAI client: `http://127.0.0.1:PORT/v1`. */
  readonly baseURL: string;
  readonly requests: ServerRequest[];
  close(): Promise<void>;
}

const WIRES = { chat: chatWire, responses: responsesWire };
const FAULT_MESSAGE = 'The test server failed on purpose.';

/** Refuses what OpenAI refuses: a call without a result, or a result without a call. */
function checkHistory(history: HistoryEntry[]): void {
  const open = new Set<string>();
  for (const entry of [...history, { kind: 'message' } as const]) {
    if (entry.kind === 'call') open.add(entry.id);
    else if (entry.kind === 'result' && !open.delete(entry.id))
      throw new Error(`No tool call awaits the result for "${entry.id}".`);
    else if (entry.kind === 'message' && open.size > 0)
      throw new Error(`No result follows the tool call "${[...open].join('", "')}".`);
  }
}

function jsonPayload(body: unknown, status = 200): Payload {
  const json = typeof body === 'string' ? body : JSON.stringify(body);
  const cut = boundary(json, Math.floor(json.length / 2));
  return {
    status,
    contentType: 'application/json',
    pieces: [json.slice(0, cut), json.slice(cut)],
    unfinished: 1,
    errorPiece: '',
  };
}

function payloadOf(turn: ServerTurn, wire: ServerWire, body: JsonObject): Payload {
  const { status } = turn;
  if (turn.body !== undefined) return jsonPayload(turn.body, status);
  if (status !== undefined && status >= 400) {
    const type = status >= 500 ? 'server_error' : status === 429 ? 'rate_limit_error' : 'invalid_request_error';
    return jsonPayload(errorBody(turn.text ?? STATUS_CODES[status] ?? FAULT_MESSAGE, type), status);
  }
  const response = { ...responseOf(turn), id: newId('resp') };
  if (!body.stream && !turn.events) {
    if (turn.fault !== 'error') return jsonPayload(wire.reply(response, body));
    return { ...jsonPayload(''), unfinished: 0, errorPiece: JSON.stringify(errorBody(FAULT_MESSAGE, 'server_error')) };
  }
  const events = turn.events ?? wire.events(response, body);
  return {
    status: 200,
    contentType: 'text/event-stream',
    pieces: [...events, ...(turn.events ? [] : wire.trailer(response, body))].map(eventText),
    unfinished: turn.events ? events.length : events.length - 1,
    errorPiece: eventText(wire.errorEvent(FAULT_MESSAGE)),
  };
}

/**
 * Starts a scripted OpenAI-compatible server on a free loopback port. It speaks Chat Completions and Responses, plain
 * and streamed, to any client. Each request takes one reply, retries included.
 *
 * @example
 * const server = await startTestServer([{ status: 429 }, { text: 'Hel', fault: 'reset' }, 'Hello']);
 * const model = openaiModel('test', { baseURL: server.baseURL });
 * await server.close();
 */
export async function startTestServer(
  replies: Script<ServerRequest, ServerReply>,
  options: TestServerOptions = {},
): Promise<TestServer> {
  const requests: ServerRequest[] = [];
  let served = 0;

  async function answer(incoming: IncomingMessage, closed: AbortSignal): Promise<[Payload, Delivery]> {
    const { url: path = '', headers, method } = incoming;
    const route = method === 'POST' && /\/(chat\/completions|responses)(?:\?|$)/.exec(path)?.[1];
    if (!route)
      return [jsonPayload(errorBody(`No route for ${method ?? ''} ${path}.`, 'invalid_request_error'), 404), {}];
    try {
      const api = route === 'responses' ? route : 'chat';
      const body = JSON.parse(await text(incoming)) as JsonObject;
      const history = WIRES[api].history(body);
      const toolResults = history.flatMap((entry) => (entry.kind === 'result' ? [entry.text] : []));
      const request: ServerRequest = { api, path, headers, body, toolResults, closed };
      requests.push(request);
      if (!body.previous_response_id && !body.conversation) checkHistory(history);
      const reply = await replyAt(replies, served++, request);
      const turn = typeof reply === 'string' ? { text: reply } : reply;
      return [payloadOf(turn, WIRES[api], body), { ...options, ...turn }];
    } catch (error) {
      // A 400, so that no client hides the mistake behind retries.
      return [jsonPayload(errorBody(messageOf(error), 'invalid_request_error'), 400), {}];
    }
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const closing = new AbortController();
    response.once('close', () => closing.abort());
    await deliver(response, ...(await answer(incoming, closing.signal)), closing.signal);
  }

  const server = await listen(serve, { backlog: 4096 });
  const close = () => server.close();
  return { baseURL: `http://127.0.0.1:${server.port}/v1`, requests, close, [Symbol.asyncDispose]: close };
}
