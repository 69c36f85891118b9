import { onAbort } from '../core/abort.js';
import { ToolwrightError, type Agent, type AnyAgent, type Conversation } from '../index.js';
import { readJson } from './body.js';
import { Chat } from './chat.js';
import { DurableRunner } from './durable-runner.js';
import { errorResponse, isRefusal } from './errors.js';
import type { LiveReply } from './live-reply.js';
import { LocalRunner } from './local-runner.js';
import { serveNode, type Incoming, type NodeRequest, type NodeResponse } from './node.js';
import type { ChatCaller, ChatHandlerOptions } from './options.js';
import { checkIntent, isId } from './question.js';
import { respond } from './respond.js';
import { routeOf } from './routes.js';
import { checkSameSite } from './same-site.js';
import { settingsOf } from './settings.js';
import { StoredChat } from './stored-chat.js';

/** Serves chats: as a route handler that takes a `Request`, or as one for Express, Fastify or Nest. */
export interface ChatHandler {
  (request: NodeRequest, response: NodeResponse): Promise<void>;
  (request: Request): Promise<Response>;
  /** The conversation behind one of a caller's chats, to read, add to or delete. */
  conversation(callerId: ChatCaller['id'], chatId: string): Conversation;
}

const PRIVATE = { 'cache-control': 'no-store' };

/** An id that is missing must not put every such caller into one account. */
const isCallerId = (id: unknown): boolean => (typeof id === 'string' && id !== '') || Number.isFinite(id);

/** Node's headers are a plain object. */
const isWebRequest = (request: Request | NodeRequest): request is Request =>
  typeof (request as Partial<Request>).headers?.get === 'function';

/**
 * Puts an agent behind a chat page: `useChat` of the AI SDK, or an AG-UI client. The history comes from the store, and
 * of a post only the new message and the answers to waiting calls are read.
 *
 * @example
 * const chat = chatHandler(agent, { store, caller: async (request) => ({ id: await userIdOf(request) }) });
 * export { chat as GET, chat as POST };
 */
export function chatHandler<Output, Context>(
  agent: Agent<Output, Context>,
  options: ChatHandlerOptions<NoInfer<Context>>,
): ChatHandler {
  const { protocol, origins, maxMessageBytes, maxBodyBytes } = settingsOf(options as ChatHandlerOptions<never>);
  const { store, runs, onError, keepRunning = false } = options;
  const live = new Map<string, LiveReply>();

  async function serve({ request, body, original, signal }: Incoming): Promise<Response> {
    const where: { callerId?: ChatCaller['id']; chatId?: string } = {};
    const report = (error: unknown): void => {
      // The listener's own fault must not cost the page its reply.
      if (!isRefusal(error)) new Promise((resolve) => resolve(onError?.(error, where))).catch(() => undefined);
    };
    const dropper = new AbortController();
    if (signal.aborted) dropper.abort();
    onAbort(signal, () => dropper.abort());
    try {
      const route = routeOf(request);
      if (request.method === 'POST') checkSameSite(request, origins);
      const caller = await options.caller(request, original);
      if (!caller || !isCallerId(caller.id)) throw new ToolwrightError('unauthorised', 'Sign in to chat.');
      where.callerId = caller.id;
      const open = (chatId: string): Chat => {
        const chat = new StoredChat(store, caller.id, (where.chatId = chatId));
        const visit = { agent: agent as AnyAgent, chat, caller, request: original, signal: dropper.signal, report };
        return new Chat(visit, runs ? new DurableRunner(visit, runs) : new LocalRunner(visit, live, keepRunning));
      };

      if (route.to === 'post') {
        const roomFor = async (id: string) =>
          isId(id) ? await new StoredChat(store, caller.id, id).roomToRepeat() : 0;
        const intent = protocol.read(await readJson(request, body, maxBodyBytes, roomFor));
        checkIntent(intent, maxMessageBytes);
        return respond(await open(intent.chatId).post(intent), protocol, intent, { dropper, report });
      }
      const chat = open(route.chatId);
      if (route.to === 'messages') {
        return Response.json(protocol.history(await chat.history(route.chatId)), { headers: PRIVATE });
      }
      if (route.to === 'stop') await chat.stop();
      const feed = route.to === 'stream' && (await chat.follow());
      return feed
        ? respond(feed, protocol, route, { dropper, report })
        : new Response(null, { status: 204, headers: PRIVATE });
    } catch (error) {
      if (!dropper.signal.aborted) report(error);
      return errorResponse(error);
    }
  }

  const handler = (request: Request | NodeRequest, response?: NodeResponse) =>
    isWebRequest(request)
      ? serve({ request, body: { chunks: request.body ?? [] }, original: request, signal: request.signal })
      : serveNode(request, response as NodeResponse, serve);
  const conversation: ChatHandler['conversation'] = (callerId, chatId) => new StoredChat(store, callerId, chatId);
  return Object.assign(handler, { conversation }) as ChatHandler;
}
