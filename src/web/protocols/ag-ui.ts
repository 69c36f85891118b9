import type { Protocol } from '../protocol.js';
import { outcomeOf, threadMessages } from './ag-ui-messages.js';
import { readRequest } from './ag-ui-request.js';
import { AgUiWriter } from './ag-ui-writer.js';
import { SSE_HEADERS } from './wire.js';

/** AG-UI over server-sent events, as `HttpAgent` reads it. */
export const agUi: Protocol = {
  headers: SSE_HEADERS,
  read: readRequest,
  writer(recipient) {
    let writer: AgUiWriter;
    return (event) => {
      if (event.type === 'start') writer = new AgUiWriter(event, recipient);
      return writer.write(event);
    };
  },
  history({ chatId, messages, running }) {
    const last = messages.at(-1);
    const reply = last?.role === 'assistant' ? last : undefined;
    const outcome = outcomeOf(reply?.steps.at(-1)?.calls ?? []);
    return { threadId: chatId, messages: threadMessages(messages), running, status: reply?.status, outcome };
  },
};
