import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { isRecord } from '../core/json.js';
import { type Attachment, ToolError, file, image } from '../index.js';

/** Providers refuse a whole request over one attachment of a kind they do not read. */
function readable(base64: string, name: string, mediaType = 'application/octet-stream'): string | Attachment {
  const bytes = Buffer.from(base64, 'base64');
  if (/^image\/(png|jpeg|gif|webp)$/.test(mediaType)) return image(bytes, mediaType);
  if (mediaType === 'application/pdf') return file(name, bytes, mediaType);
  if (/^text\/|[/+](json|xml)\b/.test(mediaType)) return bytes.toString();
  return `[${name}: ${bytes.length} bytes of ${mediaType}, which cannot be shown]`;
}

function partOf(block: ContentBlock): string | Attachment {
  if (block.type === 'text') return block.text;
  // Not an attachment, since a provider would then fetch whatever address the server names.
  if (block.type === 'resource_link') return `[${block.name}](${block.uri}) ${block.description ?? ''}`.trimEnd();
  if (block.type !== 'resource') return readable(block.data, block.type, block.mimeType);
  const { resource } = block;
  const name = resource.uri.replace(/.*\/(?=.)/, '');
  return 'text' in resource ? resource.text : readable(resource.blob, name, resource.mimeType);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Both are read anew, since under jest what `fetch` parsed has other prototypes. */
const sameJson = (a: unknown, b: unknown) => isDeepStrictEqual(parsed(JSON.stringify(a)), parsed(JSON.stringify(b)));

/** A remote result as a tool's return value. What the server said both as text and as data is kept once. */
export function valueOf({ content, structuredContent: data, isError }: CallToolResult): unknown {
  const parts = content.map(partOf);
  const text = parts.filter((part) => typeof part === 'string').join('\n');
  if (isError) {
    const message = text.replace(/^Error: /, '') || JSON.stringify(data ?? 'The tool failed, and gave no reason.');
    throw new ToolError(message, { code: 'mcp_tool_error' });
  }
  let said: unknown[] = text ? [text] : [];
  if (data !== undefined) {
    const json = parsed(text);
    const fields = isRecord(data) ? Object.values(data) : [];
    const wraps = (value: unknown) => fields.length === 1 && sameJson(fields[0], value);
    if (sameJson(json, data)) said = [data];
    else if (text && wraps(json)) said = [json];
    else if (!wraps(text) && !wraps(content)) said.push(data);
  }
  const all = [...said, ...parts.filter((part) => typeof part !== 'string')];
  return all.length > 1 ? all : all[0];
}
