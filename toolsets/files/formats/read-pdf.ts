import type * as Zlib from 'node:zlib';
import { inflatesPast } from './inflation.js';
import { type TextRun, pageBlocks } from './page-blocks.js';
import { pageWriter } from './page-text.js';
import type { Parsed, Task } from './messages.js';

interface Annotation {
  subtype: string;
  fieldName?: string;
  fieldValue?: string | string[];
  contentsObj?: { str: string };
}

interface Page {
  getTextContent(): Promise<{ items: TextRun[] }>;
  getAnnotations(): Promise<Annotation[]>;
  getOperatorList(): Promise<unknown>;
  cleanup(): void;
}

interface PdfJs {
  getDocument(options: object): {
    promise: Promise<{ numPages: number; getPage(number: number): Promise<Page> }>;
    destroy(): Promise<void>;
  };
}

export const PDF_HELPERS = [inflatesPast, pageBlocks, pageWriter] as const;

/** Runs in the parser's process, so it is given all that it uses. `earn` adds to the time that it may take. */
export async function readPdf(
  file: Buffer,
  pdfJs: PdfJs,
  { maxText, libraries: [main = ''] }: Task,
  [inflatesPast, pageBlocks, pageWriter]: typeof PDF_HELPERS,
  zlib: typeof Zlib,
  earn: (ms: number) => void,
): Promise<Parsed> {
  /** Each page that is read earns more time, so that a long document is told from an endless one. */
  const [MS_PER_PAGE, EARNING_PAGES] = [25, 2000];
  /** A large picture with as little text as this is a scan with a stamp, such as a page number. */
  const [STAMP_LENGTH, SCAN_PIXELS] = [100, 400_000];
  /** Times its size, beyond the largest file allowed. Drawings shrink to a tenth at most. */
  const MAX_INFLATION = 20;

  if (inflatesPast(zlib, file, 4 * maxText + MAX_INFLATION * file.length)) return { fault: 'expands' };
  let [number, pictureOn] = [0, 0];
  // PDF.js warns of each picture above maxImageSize, which is the only way to learn of one without decoding it.
  console.log = console.warn = (message) => /Image exceeded/.test(String(message)) && (pictureOn = number);
  const loading = pdfJs.getDocument({
    data: new Uint8Array(file),
    cMapUrl: main.replace(/build.[^\\/]+$/, 'cmaps/'),
    isEvalSupported: false,
    maxImageSize: SCAN_PIXELS,
  });
  try {
    const document = await loading.promise;
    const write = pageWriter();
    const pages: string[] = [];
    const scans: number[] = [];
    const tables: Parsed['tables'] = [];
    while (++number <= document.numPages) {
      let text = '';
      let isScan = true;
      try {
        const page = await document.getPage(number);
        [text, tables[number - 1]] = write(pageBlocks((await page.getTextContent()).items));
        if (text && text.length < STAMP_LENGTH) await page.getOperatorList().catch(() => undefined);
        isScan = !text || pictureOn === number;
        page.cleanup();
        for (const { fieldName, fieldValue, subtype, contentsObj } of await page.getAnnotations()) {
          if (fieldValue?.length) text += `\n${fieldName}: ${String(fieldValue)}`;
          else if (contentsObj?.str && !['Popup', 'Link'].includes(subtype)) text += `\nComment: ${contentsObj.str}`;
        }
      } catch {
        // One bad page, or bad annotations, must not cost the rest.
      }
      pages.push(text.trim());
      if (isScan) scans.push(number);
      if (number <= EARNING_PAGES) earn(MS_PER_PAGE);
      if ((maxText -= text.length) < 0) return { fault: 'expands' };
    }
    return { pages, scans, tables };
  } finally {
    await loading.destroy();
  }
}
