import type { Decision } from '../../core/decision.js';
import { isRecord } from '../../core/json.js';
import { badRequest, type Answer, type ChatFile, type Intent } from '../protocol.js';
import { objectAt, objectsAt, optionalTextAt, textAt, type Fields } from './wire.js';

function fileOf({ source, metadata }: Fields): ChatFile {
  const { type, value, mimeType } = objectAt(source, "A file's source");
  if (type !== 'data' && type !== 'url') throw badRequest('A file\'s source must have the type "data" or "url".');
  const mediaType = optionalTextAt(mimeType, "A file's mimeType") ?? 'application/octet-stream';
  const given = textAt(value, "A file's value");
  const filename = optionalTextAt(isRecord(metadata) ? metadata.filename : undefined, "A file's filename");
  return { url: type === 'url' ? given : `data:${mediaType};base64,${given}`, mediaType, filename };
}

function contentOf({ content }: Fields): { text: string; files: ChatFile[] } {
  if (typeof content === 'string') return { text: content, files: [] };
  const parts = objectsAt(content, "a message's content");
  return {
    text: parts.flatMap(({ type, text }) => (type === 'text' ? textAt(text, "A text part's text") : [])).join('\n'),
    files: parts.filter(({ type }) => type !== 'text').map(fileOf),
  };
}

/** A result travels as text: JSON, or a string as it is. */
function resultOf(message: Fields): Answer {
  const callId = textAt(message.toolCallId, "A tool message's toolCallId");
  const reason = optionalTextAt(message.error, "A tool message's error");
  if (reason) return { callId, decision: { approved: false, reason } };
  const { text } = contentOf(message);
  try {
    const result: unknown = JSON.parse(text);
    return { callId, decision: { result }, text: typeof result === 'string' ? undefined : text };
  } catch {
    return { callId, decision: { result: text } };
  }
}

function decisionOf({ status, payload }: Fields): Decision {
  if (status === 'cancelled') return false;
  if (status !== 'resolved') throw badRequest('The status of each of resume must be "resolved" or "cancelled".');
  if (typeof payload === 'boolean') return payload;
  const { approved, reason, editedArgs, ...others } = objectAt(payload, "An approval's payload");
  if (typeof approved !== 'boolean' || Object.keys(others).length > 0) {
    throw badRequest("An approval's payload must be { approved: true, editedArgs? } or { approved: false, reason? }.");
  }
  if (!approved) return { approved, reason: optionalTextAt(reason, "An approval's reason") };
  return editedArgs === undefined || ({ approved, arguments: objectAt(editedArgs, 'editedArgs') } as Decision);
}

/** Only the end of `messages` is read. The client's `tools`, `context` and `state` are not read at all. */
export function readRequest(body: unknown): Intent {
  const { threadId, runId, messages: given, resume: entries, forwardedProps } = objectAt(body, 'The body');
  const ids = { chatId: textAt(threadId, "The body's threadId"), runId: optionalTextAt(runId, "The body's runId") };
  const messages = objectsAt(given, 'messages').filter(({ role }) => role !== 'system' && role !== 'developer');
  const resume = objectsAt(entries ?? [], 'resume');
  const last = messages.at(-1);
  if (!last && resume.length === 0) throw badRequest('messages is empty. To load a chat, GET {threadId}/messages.');
  if (last?.role === 'user') {
    // The client must answer every interrupt, so a question that passes over them comes with their cancellations.
    if (resume.some(({ status }) => status !== 'cancelled')) {
      throw badRequest('Resolve the interrupts in one run, and send the new message in the next.');
    }
    const type = isRecord(forwardedProps) && forwardedProps.regenerate === true ? 'regenerate' : 'message';
    return { ...ids, type, question: { id: textAt(last.id, "A message's id"), ...contentOf(last) } };
  }
  const results = messages.slice(messages.findLastIndex(({ role }) => role !== 'tool') + 1).map(resultOf);
  const approvals = resume.map((entry) => ({
    waitingId: textAt(entry.interruptId, 'An interruptId'),
    decision: decisionOf(entry),
  }));
  return { ...ids, type: 'continue', answers: [...results, ...approvals] };
}
