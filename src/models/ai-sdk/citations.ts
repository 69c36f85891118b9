import type { Citation } from '../../core/message.js';
import { distinct } from '../../schema/subschemas.js';
import { type Generated, type Part, metadataField } from './specification.js';

interface Source {
  url?: string;
  uri?: string;
  title?: string | null;
  document_title?: string | null;
}

interface Grounding {
  groundingChunks?: Record<string, Source | null>[] | null;
  groundingSupports?: { segment?: { text?: string | null } | null; groundingChunkIndices?: number[] | null }[] | null;
}

function citationOf({ url, uri = url, title, document_title }: Source, span?: Citation): Citation {
  const name = title ?? document_title;
  return { ...(uri && { url: uri }), ...(name && { title: name }), ...span };
}

/** Claude splits its text into blocks, each with the sources that it rests on. */
function citedBlocks(content: readonly Part[]): Citation[] {
  let end = 0;
  return content.flatMap((part) => {
    if (part.type !== 'text') return [];
    const span = { start: end, end: (end += part.text?.length ?? 0) };
    return ((metadataField(part, 'citations') ?? []) as Source[]).map((source) => citationOf(source, span));
  });
}

/** Gemini's own offsets count bytes, so a segment is found by its text. */
function groundedSegments({ groundingChunks, groundingSupports }: Grounding, text: string): Citation[] {
  let from = 0;
  return (groundingSupports ?? []).flatMap(({ segment, groundingChunkIndices }) => {
    const quote = segment?.text;
    const start = quote ? text.indexOf(quote, from) : -1;
    if (!quote || start < 0) return [];
    from = start;
    return (groundingChunkIndices ?? [])
      .flatMap((index) => Object.values(groundingChunks?.[index] ?? {}).filter((source) => source != null))
      .map((source) => citationOf(source, { start, end: start + quote.length }));
  });
}

/** The sources that the text cites, or all that were consulted where the provider does not say. */
export function citationsOf(generated: Generated, text: string): Citation[] {
  const grounding = (metadataField(generated, 'groundingMetadata') ?? {}) as Grounding;
  const cited = [...citedBlocks(generated.content), ...groundedSegments(grounding, text)];
  const consulted = () => generated.content.filter(({ type }) => type === 'source').map((part) => citationOf(part));
  return distinct(cited.length > 0 ? cited : consulted());
}
