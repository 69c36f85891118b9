import type { Entry, ZipFile } from 'yauzl';
import { importPeer } from '../../../src/core/optional-peer.js';
import { ToolwrightError } from '../../../src/index.js';
import { MOST_ROW_LENGTH } from './sheet.js';

/** Real workbooks expand about tenfold, and a few to fifty times their size. */
const MOST_EXPANSION = 200;
const ALWAYS_ALLOWED_BYTES = 2 ** 24;
const MOST_PARTS = 10_000;
const MOST_DEPTH = 100;

/** All three are named at once, whichever is found missing first. */
export const importXlsxPeer = <T>(name: string, load: () => Promise<T>): Promise<T> =>
  importPeer(name, 'SqlTools on XLSX files', load).catch((cause: unknown) => {
    if (!(cause instanceof ToolwrightError)) throw cause;
    throw new ToolwrightError(cause.code, cause.message.replace(/\w+$/, 'yauzl saxes numfmt'), { cause });
  });

/** Names come without their prefixes. `text` is what an element with no children holds. */
export interface Visitor {
  open?(name: string, attributes: Record<string, string | undefined>): void;
  close?(name: string, text: string): void;
}

/** The XML parts of an XLSX file, each read as a stream. */
export class Workbook {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async open(path: string, maxBytes: number): Promise<Workbook> {
    const { openPromise } = await importXlsxPeer('yauzl', () => import('yauzl'));
    const zip = await openPromise(path, { autoClose: false }).catch((cause: unknown) => {
      throw new Error('It is damaged, has a password, or is not a workbook. Save it as XLSX or CSV', { cause });
    });
    try {
      if (zip.entryCount > MOST_PARTS) throw new Error(`It has more than ${MOST_PARTS} parts`);
      const parts = new Map<string, Entry>();
      let bytes = 0;
      // The library fails a part that is longer than it claims to be.
      for await (const entry of zip.eachEntry()) {
        parts.set(entry.fileName.toLowerCase(), entry);
        bytes += entry.uncompressedSize;
      }
      if (bytes > maxBytes) throw new Error(`It expands to ${bytes} bytes, and maxFileBytes is ${maxBytes}`);
      if (bytes > Math.max(ALWAYS_ALLOWED_BYTES, zip.fileSize * MOST_EXPANSION))
        throw new Error(`It expands to more than ${MOST_EXPANSION} times its size`);
      return new Workbook(zip, parts);
    } catch (error) {
      zip.close();
      throw error;
    }
  }

  /** Each part can be read once, so that naming one many times does not multiply the work. */
  async read(part: string, visitor: Visitor): Promise<void> {
    const entry = this.parts.get(part.toLowerCase());
    if (!entry) throw new Error(`It lacks ${part}. Save it again as XLSX`);
    this.parts.delete(part.toLowerCase());
    const { SaxesParser } = await importXlsxPeer('saxes', () => import('saxes'));
    const parser = new SaxesParser();
    const local = (name: string) => name.slice(name.indexOf(':') + 1);
    let [text, sinceTag, depth] = ['', 0, 0];
    parser.on('text', (more) => (text += more));
    parser.on('cdata', (more) => (text += more));
    parser.on('opentag', ({ name, attributes }) => {
      if (++depth > MOST_DEPTH) throw new Error('Its XML is nested too deeply');
      text = '';
      sinceTag = 0;
      visitor.open?.(local(name), attributes);
    });
    parser.on('closetag', ({ name }) => {
      depth--;
      visitor.close?.(local(name), text);
    });
    for await (const chunk of (await this.zip.openReadStreamPromise(entry)).setEncoding('utf8')) {
      if ((sinceTag += (chunk as string).length) > MOST_ROW_LENGTH) throw new Error('It has a cell of over 1 MiB');
      parser.write(chunk as string);
    }
    parser.close();
  }

  close(): void {
    this.zip.close();
  }
}
