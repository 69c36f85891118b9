import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { parseExactly } from '../core/exact-json.js';
import { isRecord } from '../core/json.js';
import { type Attachment, ToolError, file, image } from '../index.js';
import { IMAGE_TYPES, type Media, PDF, mediaOf, mediaTypeOf, textIn } from '../models/index.js';
import { markRounded } from './exact-numbers.js';

const MAX_NAME_LENGTH = 200;

/** Providers refuse a whole request over one attachment of a kind they do not read. */
function readable(data: string, name: string, label = 'application/octet-stream'): string | Attachment {
  const bytes = Buffer.from(data, 'base64');
  const media = mediaOf(file(name, bytes, label.replace(/,.*/s, ''))) as Media;
  const type = mediaTypeOf(media);
  if (type === undefined) return `[${name}: ${bytes.length} bytes that are not ${media.label}, and cannot be shown]`;
  if (IMAGE_TYPES.includes(type)) return image(bytes, type);
  if (type === PDF) return file(name, bytes, type);
  return textIn({ ...media, label: type }) ?? `[${name}: ${bytes.length} bytes of ${type}, which cannot be shown]`;
}

function partOf(block: ContentBlock): string | Attachment {
  if (block.type === 'text') return block.text;
  // Not an attachment, since a provider would then fetch whatever address the server names.
  if (block.type === 'resource_link') return `[${block.name}](${block.uri}) ${block.description ?? ''}`.trimEnd();
  if (block.type !== 'resource') return readable(block.data, block.type, block.mimeType);
  const { resource } = block;
  const name = resource.uri.split('/').findLast(Boolean)?.slice(0, MAX_NAME_LENGTH) ?? 'resource';
  return 'text' in resource ? resource.text : readable(resource.blob, name, resource.mimeType);
}

function parsed(text: string, parse: (json: string) => unknown = JSON.parse): unknown {
  try {
    return parse(text);
  } catch {
    return text;
  }
}

/** Both are read anew, since under jest what `fetch` parsed has other prototypes. */
const sameJson = (a: unknown, b: unknown) => isDeepStrictEqual(parsed(JSON.stringify(a)), parsed(JSON.stringify(b)));

/**
 * A remote result as a tool's return value. What the server said both as text and as data is kept once.
 *
 * @param mayBeRounded The data was parsed by a transport that does not keep long numbers.
 */
export function valueOf({ content, structuredContent: data, isError }: CallToolResult, mayBeRounded = false): unknown {
  const shownData = () => (mayBeRounded && data !== undefined ? markRounded(data) : data);
  const parts = content.map(partOf);
  const text = parts.filter((part) => typeof part === 'string').join('\n');
  if (isError) {
    const message =
      text.replace(/^Error: /, '') || JSON.stringify(shownData() ?? 'The tool failed, and gave no reason.');
    throw new ToolError(message, { code: 'mcp_tool_error' });
  }
  let said: unknown[] = text ? [text] : [];
  if (data !== undefined) {
    const exact = parsed(text, parseExactly);
    // The text has the digits that the data may have lost.
    const readings = [exact, parsed(text)];
    const fields = isRecord(data) ? Object.values(data) : [];
    const wraps = (value: unknown) => fields.length === 1 && sameJson(fields[0], value);
    if (text && readings.some((json) => sameJson(json, data) || wraps(json))) said = [exact];
    else if (!wraps(text) && !wraps(content)) said.push(shownData());
  }
  const all = [...said, ...parts.filter((part) => typeof part !== 'string')];
  return all.length > 1 ? all : all[0];
}
