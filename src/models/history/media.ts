// What an attachment really holds: its label comes from a tool or a browser, and is often wrong.
import type { Attachment } from '../../core/message.js';

const SIGNATURES = Object.entries({
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/heic': /^.{4}ftyphei[cx]/s,
  'image/avif': /^.{4}ftypavif/s,
  'application/pdf': /^%PDF-/,
});

/** What a failed download leaves in place of the file. */
const ERROR_PAGE = /^\s*[<{]/;

export interface Media {
  label: string;
  charset: string | undefined;
  /** In the standard alphabet, padded, on one line. */
  base64: string;
}

const percentDecoded = (text: string): Buffer =>
  Buffer.from(
    Buffer.from(text)
      .toString('latin1')
      .replace(/%([\da-f]{2})/gi, (_escape, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );

function readDataUrl(url: string): Media | undefined {
  const [head, parameters = ''] = /^data:([^,]*),/i.exec(url) ?? [];
  if (!head) return undefined;
  const data = url.slice(head.length);
  const bytes = /;base64$/i.test(parameters) ? Buffer.from(data, 'base64') : percentDecoded(data);
  const base64 = bytes.toString('base64');
  return {
    label: parameters.replace(/;.*/s, '').trim().toLowerCase(),
    charset: /;\s*charset="?([\w-]+)/i.exec(parameters)?.[1],
    // A slice of the URL takes no memory of its own.
    base64: base64 === data ? data : base64,
  };
}

const alreadyRead = new WeakMap<Attachment, { url: string; media: Media | undefined }>();

/** The data of an attachment that is not a link. */
export function mediaOf(part: Attachment): Media | undefined {
  let read = alreadyRead.get(part);
  if (read?.url !== part.url) alreadyRead.set(part, (read = { url: part.url, media: readDataUrl(part.url) }));
  return read.media;
}

/** The type that the first bytes show, or else the label, unless they show that it is false. */
export function mediaTypeOf({ label, base64 }: Media, trustsLabels = false): string | undefined {
  const start = Buffer.from(base64.slice(0, 1376), 'base64').toString('latin1');
  // A PDF may have up to a kilobyte of anything before its header.
  if (label === 'application/pdf' && start.includes('%PDF-')) return label;
  const shown = SIGNATURES.find(([, signature]) => signature.test(start));
  // Windows labels a CSV file as a spreadsheet.
  if (label === 'application/vnd.ms-excel' && !start.includes('\0')) return shown?.[0] ?? 'text/csv';
  if (shown) return shown[0];
  const isFalse = SIGNATURES.some(([type]) => type === label) && (!trustsLabels || ERROR_PAGE.test(start));
  return isFalse ? undefined : label;
}

function decode(bytes: Buffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** The text of a file that holds text. */
export function textIn({ label, charset = 'utf-8', base64 }: Media): string | undefined {
  if (/^(image|audio|video)\/(?!svg)|\/pdf$/.test(label)) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  const text =
    decode(bytes, BYTE_ORDER_MARKS[bytes.toString('hex', 0, 2)] ?? charset) ??
    (label.startsWith('text/') ? decode(bytes, 'windows-1252') : undefined);
  return text?.includes('\0') ? undefined : text;
}
