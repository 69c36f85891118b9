import { locatePackage } from '../../../src/core/locate-package.js';
import { importPeer } from '../../../src/core/optional-peer.js';
import { htmlConverter } from '../../http/html-text.js';
import { systemCode } from '../errors.js';
import type { Entry } from '../folder.js';
import { Job } from '../job.js';
import type { ParseLimits } from '../options.js';
import { readText, slicesOf } from '../text.js';
import type { Continued } from './page-text.js';
import type { Fault } from './messages.js';
import { parse } from './parser.js';

export type Format = 'pdf' | 'docx' | 'html';

/** What a reader would see of a document. */
export interface Extract {
  /** A PDF's pages, or else one text in light Markdown. There are none if it could not be read. */
  texts: string[];
  /** For each page, the table that runs on to it. */
  tables?: (Continued | undefined)[];
  /** Why there is no text, or what is missing from it. */
  fault?: string;
  /** Another try may go better, though the file is the same. */
  isPassing?: boolean;
}

const LIBRARIES = { pdf: ['pdfjs-dist'], docx: ['mammoth', 'jszip', 'htmlparser2'], html: ['htmlparser2'] };
const MOST_PAGES_NAMED = 10;

const FAULTS: Record<Fault, string> = {
  encrypted: 'Encrypted, so not read',
  legacy: 'Encrypted, or in the older .doc format, so not read',
  damaged: 'Damaged, or not in the format that its name says',
  nested: 'Nested too deeply, so not read',
  expands: 'Expands past the limit, so not read',
  slow: 'Takes longer than maxParseMs, so not read',
  unreadable: 'Could not be read',
  library: 'Not read, since its library does not load on this version of Node',
};

const failed = (fault: Fault): Extract => ({ texts: [], fault: FAULTS[fault], isPassing: fault === 'unreadable' });

async function fromHtml(chunks: Iterable<string>, maxText: number): Promise<Extract> {
  let text = '';
  const out = {
    seen: 0,
    write(piece: string) {
      out.seen = (text += piece).length;
    },
  };
  const converter = await htmlConverter(out, new URL('file:///'));
  const job = new Job(Infinity);
  for (const chunk of chunks) {
    converter.write(chunk);
    if (text.length > maxText) return failed('expands');
    if (job.due) await job.pause();
  }
  converter.end();
  if (!text) return { texts: [], fault: 'No text (empty, a scan, or made by scripts)' };
  const { title = '' } = converter;
  const texts = [text.includes(title) ? text : `${title}\n\n${text}`];
  return text.includes('\uFFFD') ? { texts, fault: 'Not valid UTF-8, so accented words may be missed' } : { texts };
}

function fromPages(pages: string[], scans: number[]): Extract {
  const texts = pages.some(Boolean) ? pages : [];
  if (scans.length === 0 && texts.length > 0) return { texts };
  const more = scans.length > MOST_PAGES_NAMED ? ` and ${scans.length - MOST_PAGES_NAMED} more` : '';
  const lack =
    texts.length > 0
      ? `Little or no text on page ${scans.slice(0, MOST_PAGES_NAMED).join(', ')}${more}`
      : 'No text on any page';
  return { texts, fault: `${lack} (blank, or a scan that needs OCR)` };
}

/** Never rejects: whatever is wrong with one document is its `fault`. */
export async function extract(entry: Entry, format: Format, limits: ParseLimits): Promise<Extract> {
  const { maxParseMs, maxDocumentBytes } = limits;
  const maxText = maxDocumentBytes / 4;
  const names = LIBRARIES[format];
  try {
    if (format === 'html') return await fromHtml(readText(entry, true), maxText);
    const libraries = await Promise.all(
      names.map((name) => importPeer(name, format, () => Promise.resolve(locatePackage(name)))),
    );
    const {
      fault,
      pages,
      tables,
      html = '',
      scans = [],
      margins = [],
    } = await parse({ format, path: entry.real, libraries, maxText, maxParseMs });
    if (fault) return failed(fault);
    if (pages) return { ...fromPages(pages, scans), tables };
    const body = await fromHtml(slicesOf(html), maxText);
    const top = margins.map((line) => `Header or footer: ${line}\n\n`).join('');
    return top ? { ...body, texts: [top + (body.texts[0] ?? '')] } : body;
  } catch (error) {
    const code = systemCode(error);
    if (code === 'http_unreadable') return failed('nested');
    if (code !== 'missing_peer') return failed(code === 'files_unavailable' ? 'unreadable' : 'damaged');
    const fault = `Not read, for want of a library (run: npm install ${names.join(' ')})`;
    return { texts: [], fault, isPassing: true };
  }
}
