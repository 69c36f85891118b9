import { ToolwrightError } from '../core/errors.js';
import { checkId } from './question.js';

export type Route = { to: 'post' } | { to: 'messages' | 'stream' | 'stop'; chatId: string };

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return '';
  }
}

/** Only the end of the path is read, so the handler need not know where it is mounted. */
export function routeOf({ method, url }: Request): Route {
  const { pathname, searchParams } = new URL(url);
  const [, segment = '', action] = /\/([^/]+)\/(messages|stream|stop)\/?$/.exec(pathname) ?? [];
  if (method === 'POST' && action !== 'stop') return { to: 'post' };
  if (method !== (action === 'stop' ? 'POST' : 'GET')) {
    throw new ToolwrightError('method_not_allowed', 'A chat is read with GET, and changed or stopped with POST.');
  }
  const named = method === 'GET' ? searchParams.get('chatId') : null;
  if (named === null && !action) {
    throw new ToolwrightError('not_found', 'Name the chat: GET {chatId}/messages, or {chatId}/stream.');
  }
  const chatId = named ?? decoded(segment);
  checkId(chatId, 'chat');
  return { to: named === null ? (action as 'messages' | 'stream' | 'stop') : 'messages', chatId };
}
