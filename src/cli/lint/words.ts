import { stem } from 'porter2';

const GRAMMAR = 'a an the this that it its is are be to of for by with and or in on as s you your given use used';
const FILLER =
  'do does stuff thing something some data info information tool function method helper handle process call';
const SYNONYMS = [
  'get fetch retrieve read load return',
  'find search lookup look query',
  'create make',
  'delete remove erase',
  'update modify edit change',
];

const ignored = new Set(`${GRAMMAR} ${FILLER} up`.split(' ').map(stem));
const preferred = new Map(
  SYNONYMS.map((line) => line.split(' ').map(stem)).flatMap((stems) => stems.map((word) => [word, stems[0]])),
);
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** The words that carry a name's or a description's meaning, with inflections and common synonyms folded together. */
export function meaningOf(text: string): Set<string> {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase();
  // Chinese, Japanese and Thai put no spaces between words.
  const words = (spaced.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((run) =>
    /[^\0-\u07ff]/.test(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : stem(run),
  );
  return new Set(words.filter((word) => !ignored.has(word)).map((word) => preferred.get(word) ?? word));
}

/** The description as its author wrote it, without the lines that `examples` adds. */
export const proseOf = (description: string): string => description.replace(/\nExample: .*/g, '');
