import type { ContentBlock } from '@modelcontextprotocol/server';
import { inlineData } from '../core/attachment.js';
import type { Attachment } from '../index.js';

/** In a result's `_meta`: it holds only part of the data. The protocol itself has no word for that. */
export const PARTIAL = 'toolwright/partial';

export function toContentBlock(attachment: Attachment): ContentBlock {
  const name = attachment.type === 'file' ? attachment.filename : 'image';
  const inline = inlineData(attachment);
  if (!inline) return { type: 'resource_link', uri: attachment.url, name };
  const { mediaType: mimeType, base64: data } = inline;
  if (attachment.type === 'image') return { type: 'image', mimeType, data };
  if (mimeType.startsWith('audio/')) return { type: 'audio', mimeType, data };
  return { type: 'resource', resource: { uri: `attachment:///${encodeURIComponent(name)}`, mimeType, blob: data } };
}
