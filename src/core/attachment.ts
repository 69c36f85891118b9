import type { Attachment } from './message.js';

const ATTACHMENT = Symbol.for('toolwright.attachment');

function toUrl(data: Uint8Array | URL, mediaType: string): string {
  return 'href' in data ? data.href : `data:${mediaType};base64,${Buffer.from(data).toString('base64')}`;
}

/** Only marked objects count, so JSON that a tool merely passes on can never become an attachment. */
const mark = (attachment: Attachment): Attachment => Object.defineProperty(attachment, ATTACHMENT, { value: true });

export const isAttachment = (value: object): value is Attachment => ATTACHMENT in value;

/**
 * An image for a user message, or for a tool to return, alone or anywhere inside its result.
 *
 * @example
 * return { caption: 'Sales by month', chart: image(png, 'image/png') };
 */
export function image(url: URL): Attachment;
export function image(data: Uint8Array, mediaType: string): Attachment;
export function image(data: Uint8Array | URL, mediaType = ''): Attachment {
  return mark({ type: 'image', url: toUrl(data, mediaType) });
}

/**
 * A file, such as a PDF, for a user message or a tool's result.
 *
 * @example
 * return file('invoice.pdf', await readFile(path), 'application/pdf');
 */
export function file(filename: string, url: URL): Attachment;
export function file(filename: string, data: Uint8Array, mediaType: string): Attachment;
export function file(filename: string, data: Uint8Array | URL, mediaType = ''): Attachment {
  return mark({ type: 'file', url: toUrl(data, mediaType), filename });
}

/** The content of an attachment that holds its own, rather than a link to it. */
export function inlineData({ url }: Attachment): { mediaType: string; base64: string } | undefined {
  const head = /^data:([^,]*);base64,/.exec(url);
  return head ? { mediaType: head[1] ?? '', base64: url.slice(head[0].length) } : undefined;
}
