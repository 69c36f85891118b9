import type * as Stream from 'node:stream';
import type * as Html from 'htmlparser2';
import type JSZip from 'jszip';
import type Mammoth from 'mammoth';
import { withEquations } from './equations.js';
import { withoutHidden } from './hidden-runs.js';
import { numberer } from './numbering.js';
import { numeral } from './numeral.js';
import type { Parsed, Task } from './messages.js';
import { wordXml } from './word-xml.js';

export const DOCX_HELPERS = [wordXml, withoutHidden, withEquations, numberer, numeral] as const;

/** Runs in the parser's process, so it is given all that it uses. */
export async function readDocx(
  file: Buffer,
  [mammoth, Zip, htmlparser]: [typeof Mammoth, typeof JSZip, typeof Html],
  { maxText }: Task,
  [wordXml, withoutHidden, withEquations, numberer, numeral]: typeof DOCX_HELPERS,
  { Readable }: typeof Stream,
): Promise<Parsed> {
  // Word keeps an encrypted document in the container of its older format.
  if (file.toString('hex', 0, 4) === 'd0cf11e0') return { fault: 'legacy' };
  const zip = await Zip.loadAsync(file);
  const parts = new Map<string, string>();
  let room = 2 * maxText;
  for (const part of zip.file(/./)) {
    zip.remove(part.name);
    if (/\/(media|embeddings|fonts)\//.test(part.name)) continue;
    const chunks = [];
    // Counted as it comes, since the size that a part states may be false.
    for await (const chunk of new Readable().wrap(part.nodeStream()) as AsyncIterable<Buffer>) {
      if ((room -= chunk.length) < 0) return { fault: 'expands' };
      chunks.push(chunk);
    }
    parts.set(part.name, Buffer.concat(chunks).toString());
  }

  const xml = wordXml(htmlparser, parts.get('word/styles.xml'));
  const numbered = numberer(xml, numeral, parts.get('word/numbering.xml'));
  const hides = [...parts.values()].some((part) => part.includes('w:vanish'));
  const margins = new Set<string>();
  for (const [name, whole] of parts) {
    const part = numbered(withEquations(xml, hides ? withoutHidden(xml, whole) : whole));
    zip.file(name, Buffer.from(part));
    // mammoth leaves these out.
    if (!/^word\/(header|footer)\d*\.xml$/.test(name)) continue;
    for (const paragraph of xml.all(/^w:p$/, part)) {
      const runs = htmlparser.DomUtils.findAll(({ name }) => name === 'w:t' || name === 'w:tab', paragraph.children);
      const line = runs.map((run) => xml.text(run) || ' ').join('');
      margins.add(line.trim());
    }
  }

  const { value } = await mammoth.convertToHtml(
    { buffer: await zip.generateAsync({ type: 'nodebuffer' }) },
    {
      externalFileAccess: false,
      includeEmbeddedStyleMap: false,
      styleMap: ["p[style-name='Title'] => h1:fresh", 'comment-reference => sup'],
      convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
    },
  );
  if (value.length > 2 * maxText) return { fault: 'expands' };
  // Each item now has its marker in its text. A note's item has an id, and keeps its own.
  return { html: value.replaceAll('<li>', '<li type=none>'), margins: [...margins].filter(Boolean) };
}
