export { chatHandler, type ChatHandler } from './chat-handler.js';
export type { ChatCaller, ChatHandlerOptions } from './options.js';
