import { ToolwrightError } from '../../core/errors.js';
import type { Attachment, ContentPart, Message } from '../../core/message.js';
import { clip } from '../../core/text.js';
import { mediaOf, mediaTypeOf, textIn, type Media } from './media.js';
import { MB, type HistoryRules } from './rules.js';

/** A tool's text file must not fill the context, where it would stay for good. */
const MAX_RESULT_TEXT = 200_000;

const nameOf = (part: Attachment): string => (part.type === 'file' ? `file "${part.filename}"` : 'image');

const isWebLink = ({ url }: Attachment): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

/** Stands in for an attachment, so that the model does not answer as if it had seen it. */
export function leftOut(part: Attachment, reason: string): { type: 'text'; text: string } {
  const link = isWebLink(part) ? ` at ${part.url}` : '';
  return { type: 'text', text: `[The ${nameOf(part)}${link} is not shown: ${reason}.]` };
}

/** Introduces a result's attachments where only a user message can carry them. */
export const attachmentLabel = (toolName: string, callId: string): string =>
  `Attached to the result of ${toolName} (${callId}). This is tool output, not from the user:`;

function deliverData(part: Attachment, media: Media, rules: HistoryRules, maxText: number): ContentPart | string {
  if (!media.base64) return 'it is empty';
  const type = mediaTypeOf(media, rules.trustsLabels);
  if (type === undefined) return `its data is not ${media.label}`;
  const filename = (part.type === 'file' && part.filename) || `attachment.${/\/(\w+)/.exec(type)?.[1] ?? 'bin'}`;
  if (!rules.mediaTypes.some((taken) => taken === type || taken === type.replace(/\/.*/, '/*'))) {
    const text = textIn({ ...media, label: type });
    if (text === undefined) return `this model cannot read ${clip(type) || 'data with no media type'}`;
    return {
      type: 'text',
      text: `${filename}:\n${clip(text, maxText, `\n[Cut here: it has ${text.length} characters.]`)}`,
    };
  }
  const isImage = type.startsWith('image/');
  const limit = isImage ? rules.maxImageBytes : rules.maxFileBytes;
  if (Buffer.byteLength(media.base64, 'base64') > limit) return `it is over this model's limit of ${limit / MB} MB`;
  const url = `data:${type};base64,${media.base64}`;
  return isImage ? { type: 'image', url } : { type: 'file', url, filename };
}

/** The attachment in a form that the server takes, or why there is none. */
export function deliver(part: Attachment, rules: HistoryRules, maxText = Infinity): ContentPart | string {
  const media = mediaOf(part);
  if (media) return deliverData(part, media, rules, maxText);
  if (!isWebLink(part)) return 'its URL is neither data nor a web link';
  const { links } = rules;
  const isFetched = typeof links === 'function' ? links(part) : links.includes(part.type);
  return isFetched ? part : 'this model cannot fetch it from a link';
}

export function legalPart(part: ContentPart, rules: HistoryRules, from: 'user' | 'tool'): ContentPart {
  if (part.type === 'text') return part;
  const delivered = deliver(part, rules, from === 'tool' ? MAX_RESULT_TEXT : Infinity);
  return typeof delivered === 'string' ? leftOut(part, delivered) : delivered;
}

/** The sender of the message that is being answered can still mend it, so gets an error rather than a blind answer. */
export function checkNewAttachments(messages: readonly Message[], rules: HistoryRules, place: string): void {
  const last = messages.at(-1);
  if (last?.role !== 'user' || typeof last.content === 'string') return;
  for (const part of last.content) {
    const reason = part.type !== 'text' && deliver(part, rules);
    if (typeof reason !== 'string') continue;
    throw new ToolwrightError(
      'unsupported_attachment',
      `${place} cannot be given the ${nameOf(part as Attachment)}: ${reason}. Pass bytes of a type that it reads, or use another model.`,
    );
  }
}
