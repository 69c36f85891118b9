import { eachTurn, eachMedia, eachPart, words } from './rule.js';

const MAGIC = { png: /^.PNG/s, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF....WEBP/s, pdf: /^%PDF/ };
const formatOf = (base64: string) => Object.keys(MAGIC).find((format) => MAGIC[format].test(atob(base64)));
const eachInline = (kind: string, fault: (media) => string | false) =>
  eachMedia((media) => media.kind === kind && media.base64 !== undefined && fault(media));

export const parts = (known: string) =>
  eachPart(({ type }) => !words(known).includes(type) && `a part of type ${type}`);
export const mediaOnlyFromUsers = eachTurn(
  ({ role, media }) => role !== 'user' && media.length > 0 && `media from ${role}`,
);
export const noLinks = (kind: string) =>
  eachMedia((it) => it.kind === kind && it.link !== undefined && `a linked ${kind}`);
export const images = (formats: string) =>
  eachInline('image', ({ type, base64 }) => {
    if (!words(formats).includes(type.replace('image/', ''))) return `an image of type ${type}`;
    return !words(formats).includes(formatOf(base64)!) && 'an image that cannot be decoded';
  });
export const trueLabels = eachInline(
  'image',
  ({ type, base64 }) => type !== `image/${formatOf(base64)}` && 'a mislabelled image',
);
export const files = (types: RegExp) =>
  eachInline('file', ({ type, base64 }) => {
    if (!types.test(type)) return `a file of type ${type}`;
    return (!base64 || (type === 'application/pdf' && formatOf(base64) !== 'pdf')) && 'a file that cannot be read';
  });
export const exactTypes = eachMedia(
  ({ type }) => type !== undefined && !/^\w+\/\w/.test(type) && `the media type ${type}`,
);
