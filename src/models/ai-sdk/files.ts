import { inlineData } from '../../core/attachment.js';
import type { Attachment } from '../../core/message.js';
import type { AiSdkLanguageModel, SupportedUrls } from './specification.js';

const BY_EXTENSION: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
  bmp: 'image/bmp',
  svg: 'image/svg+xml',
  pdf: 'application/pdf',
  json: 'application/json',
  csv: 'text/csv',
  html: 'text/html',
  md: 'text/plain',
  txt: 'text/plain',
  xml: 'text/xml',
  mp3: 'audio/mpeg',
  wav: 'audio/wav',
  mp4: 'video/mp4',
  webm: 'video/webm',
};

/** A link does not say what it leads to, yet Gemini wants a whole type. Its name is the best guess. */
function linkedType(part: Attachment): string {
  const name = part.type === 'file' ? part.filename : new URL(part.url).pathname;
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
  const named = Object.hasOwn(BY_EXTENSION, extension) ? BY_EXTENSION[extension] : undefined;
  if (part.type === 'image') return named?.startsWith('image/') ? named : 'image/jpeg';
  return named ?? (/^[a-z]/.test(extension) ? 'application/octet-stream' : 'application/pdf');
}

/** Whether the provider fetches the link. Nothing is fetched here, where a link could reach a private network. */
export function isFetched(part: Attachment, supported: SupportedUrls): boolean {
  const type = linkedType(part);
  return Object.entries(supported).some(
    ([taken, patterns]) =>
      type.startsWith(taken.replace(/^\*\/\*$|\*$/, '')) && patterns.some((pattern) => pattern.test(part.url)),
  );
}

export function filePart(part: Attachment, version: AiSdkLanguageModel['specificationVersion']): object {
  const inline = inlineData(part);
  const filename = part.type === 'file' ? part.filename : undefined;
  const data = inline?.base64 ?? new URL(part.url);
  const tagged = inline ? { type: 'data', data } : { type: 'url', url: data };
  return {
    type: 'file',
    filename,
    mediaType: inline?.mediaType ?? linkedType(part),
    data: version === 'v4' ? tagged : data,
  };
}
