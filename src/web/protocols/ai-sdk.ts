import type { Protocol } from '../protocol.js';
import { uiMessage } from './ai-sdk-parts.js';
import { readRequest } from './ai-sdk-request.js';
import { AiSdkWriter } from './ai-sdk-writer.js';
import { SSE_HEADERS } from './wire.js';

/** The AI SDK's UI message stream, which `useChat` 6 and 7 read. */
export const aiSdk: Protocol = {
  headers: { ...SSE_HEADERS, 'x-vercel-ai-ui-message-stream': 'v1' },
  read: readRequest,
  writer(recipient) {
    let writer: AiSdkWriter;
    return (event) => {
      if (event.type === 'start') writer = new AiSdkWriter(event, recipient);
      return writer.write(event);
    };
  },
  history({ chatId, messages, running }) {
    const last = messages.at(-1);
    const status = last?.role === 'assistant' ? last.status : undefined;
    return { id: chatId, messages: messages.map(uiMessage), running, status };
  },
};
