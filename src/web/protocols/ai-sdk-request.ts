import type { Decision } from '../../core/decision.js';
import { isRecord } from '../../core/json.js';
import { badRequest, type Answer, type Intent, type Question } from '../protocol.js';
import { objectAt, objectsAt, optionalTextAt, textAt, type Fields } from './wire.js';

function questionOf(id: unknown, parts: Fields[]): Question {
  const ofType = (type: string) => parts.filter((part) => part.type === type);
  return {
    id: textAt(id, "A message's id"),
    text: ofType('text')
      .map(({ text }) => textAt(text, "A text part's text"))
      .join('\n'),
    files: ofType('file').map(({ url, mediaType, filename }) => ({
      url: textAt(url, "A file's url"),
      mediaType: textAt(mediaType, "A file's mediaType"),
      filename: optionalTextAt(filename, "A file's filename"),
    })),
  };
}

/** An edit travels as the reason, which stays with its call however many others are decided before the page sends. */
function approvalOf({ approved, reason: given }: Fields): Decision {
  if (typeof approved !== 'boolean') throw badRequest("An approval's approved must be true or false.");
  const reason = optionalTextAt(given, "An approval's reason");
  if (!approved) return { approved, reason };
  if (!reason?.trimStart().startsWith('{')) return true;
  try {
    const { arguments: edited, ...others } = JSON.parse(reason) as Fields;
    if (isRecord(edited) && Object.keys(others).length === 0) return { approved, arguments: edited } as Decision;
  } catch {
    // Refused below: a broken edit must not pass for a plain yes.
  }
  throw badRequest('To edit a call, approve it with reason: JSON.stringify({ arguments: { … } }).');
}

function answersIn(part: Fields): Answer[] {
  if (part.toolCallId === undefined) return [];
  const callId = textAt(part.toolCallId, "A part's toolCallId");
  if (part.state === 'approval-responded') {
    const approval = objectAt(part.approval, "A part's approval");
    return [{ callId, waitingId: textAt(approval.id, "An approval's id"), decision: approvalOf(approval) }];
  }
  const isOfPage = part.providerExecuted !== true || (isRecord(part.toolMetadata) && 'problem' in part.toolMetadata);
  if (!isOfPage) return [];
  if (part.state === 'output-available') return [{ callId, decision: { result: part.output ?? null } }];
  if (part.state !== 'output-error') return [];
  return [{ callId, decision: { approved: false, reason: optionalTextAt(part.errorText, "A part's errorText") } }];
}

function endedIn({ toolCallId, state, toolMetadata }: Fields): string[] {
  const isOnHold = isRecord(toolMetadata) && 'queued' in toolMetadata;
  return typeof toolCallId === 'string' && String(state).startsWith('output-') && !isOnHold ? [toolCallId] : [];
}

/** Only the last message is read. The rest of the history is the store's to tell. */
export function readRequest(body: unknown): Intent {
  const { id, messages, message, messageId, trigger, resetStep } = objectAt(body, 'The body');
  const recipient = { chatId: textAt(id, "The body's id"), resetsSteps: resetStep === true };
  const last = objectAt(Array.isArray(messages) ? messages.at(-1) : message, 'The last of messages');
  const parts = objectsAt(last.parts, "a message's parts");
  if (last.role === 'assistant') {
    // The page would write the stream into that earlier message.
    if ((messageId ?? last.id) !== last.id) throw badRequest('A later message has closed that call. Reload the chat.');
    return { ...recipient, type: 'continue', answers: parts.flatMap(answersIn), ended: parts.flatMap(endedIn) };
  }
  if (last.role !== 'user') throw badRequest('The last message must have the role "user" or "assistant".');
  const type = trigger === 'regenerate-message' ? 'regenerate' : 'message';
  return { ...recipient, type, question: questionOf(last.id, parts) };
}
