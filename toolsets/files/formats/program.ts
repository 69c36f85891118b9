import { hiddenRunCutter } from './hidden-runs.js';
import { inflatesPast } from './inflation.js';
import { pageText } from './page-text.js';

/** Each page that is read earns more time, so that a long document is told from an endless one. */
const MS_PER_PAGE = 25;
const EARNING_PAGES = 2000;
/** A large picture with as little text as this is a scan with a stamp, such as a page number. */
const STAMP_LENGTH = 100;
const SCAN_PIXELS = 400_000;
/** Times its size, beyond the largest file allowed. Drawings shrink to a tenth at most. */
const MAX_INFLATION = 20;

/** A busy main thread notices nothing, so a second one watches the limits and the parent, and prints which was passed. */
const WATCHDOG = `
  const { parentPort, workerData: parent } = require('node:worker_threads');
  const used = () => { const { user, system } = process.cpuUsage(); return (user + system) / 1000; };
  let until = Infinity, most = Infinity;
  parentPort.on('message', ({ maxParseMs = Infinity, maxMemory = Infinity, earnedMs }) => {
    [until, most] = earnedMs ? [until + earnedMs, most] : [used() + maxParseMs, maxMemory];
  });
  setInterval(() => {
    try {
      const fault = process.memoryUsage.rss() > most ? 'expands' : used() > until ? 'slow' : '';
      if (fault) require('node:fs').writeSync(1, fault);
      else if (process.ppid === parent) return process.kill(parent, 0);
    } catch {}
    process.kill(process.pid, 'SIGKILL');
  }, 50);`;

/** Text rather than a file, so that it runs the same from source, from either build and under test runners. */
export const PROGRAM = `
  const watchdog = new (require('node:worker_threads').Worker)(${JSON.stringify(WATCHDOG)}, { eval: true, workerData: +process.argv[1] });
  const [pageText, inflatesPast, hiddenRunCutter] = [${[pageText, inflatesPast, hiddenRunCutter].join()}];
  // PDF.js warns of each picture above maxImageSize, which is the only way to learn of one without decoding it.
  let sawPicture;
  console.log = console.info = console.warn = (message) => { sawPicture ||= /Image exceeded/.test(message); };
  process.on('unhandledRejection', () => {});
  // PDF.js makes one as it loads, though only drawing needs it.
  globalThis.DOMMatrix ??= class {};

  const load = {
    pdf: ([main]) => import(new URL('../legacy/build/pdf.mjs', require('node:url').pathToFileURL(main))),
    docx: (paths) => paths.map((path) => require(path)),
  };

  async function pdf(buffer, { getDocument }, { libraries: [main], maxText }) {
    if (inflatesPast(require('node:zlib'), buffer, 4 * maxText + ${MAX_INFLATION} * buffer.length)) return { fault: 'expands' };
    const cMapUrl = require('node:path').join(main, '../../cmaps') + '/';
    const loading = getDocument({ data: new Uint8Array(buffer), cMapUrl, isEvalSupported: false, maxImageSize: ${SCAN_PIXELS} });
    const scans = [];
    async function textOf(page) {
      const lines = [pageText((await page.getTextContent()).items)];
      for (const { fieldName, fieldValue, subtype, contentsObj } of await page.getAnnotations().catch(() => [])) {
        if (fieldValue?.length) lines.push(fieldName + ': ' + fieldValue);
        else if (contentsObj?.str && !['Popup', 'Link'].includes(subtype)) lines.push('Comment: ' + contentsObj.str);
      }
      sawPicture = false;
      if (lines[0] && lines[0].length < ${STAMP_LENGTH}) await page.getOperatorList().catch(() => {});
      if (!lines[0] || sawPicture) scans.push(page.pageNumber);
      page.cleanup();
      return lines.join('\\n').trim();
    }
    try {
      const file = await loading.promise;
      const pages = [];
      for (let number = 1; number <= file.numPages; number++) {
        pages.push(await file.getPage(number).then(textOf).catch(() => (scans.push(number), '')));
        if (number <= ${EARNING_PAGES}) watchdog.postMessage({ earnedMs: ${MS_PER_PAGE} });
        if ((maxText -= pages.at(-1).length) < 0) return { fault: 'expands' };
      }
      return { pages, scans };
    } finally {
      await loading.destroy();
    }
  }

  async function docx(buffer, [mammoth, JSZip, htmlparser], { maxText }) {
    // Word keeps an encrypted document in the container of its older format.
    if (buffer.toString('hex', 0, 4) === 'd0cf11e0') return { fault: 'legacy' };
    const zip = await JSZip.loadAsync(buffer);
    const parts = new Map();
    let room = 2 * maxText;
    for (const part of zip.file(/./)) {
      zip.remove(part.name);
      if (/\\/(media|embeddings|fonts)\\//.test(part.name)) continue;
      const chunks = [];
      // Counted as it comes, since the size that a part states may be false.
      for await (const chunk of new (require('node:stream').Readable)().wrap(part.nodeStream())) {
        if ((room -= chunk.length) < 0) return { fault: 'expands' };
        chunks.push(chunk);
      }
      parts.set(part.name, Buffer.concat(chunks).toString());
    }
    const { parseDocument, DomUtils } = htmlparser;
    const withoutHidden = hiddenRunCutter(htmlparser, parts.get('word/styles.xml') ?? '');
    const margins = new Set();
    for (const [name, whole] of parts) {
      const xml = withoutHidden(whole);
      zip.file(name, Buffer.from(xml));
      // mammoth leaves these out.
      if (!/^word\\/(header|footer)\\d*\\.xml$/.test(name)) continue;
      for (const paragraph of DomUtils.getElementsByTagName('w:p', parseDocument(xml, { xmlMode: true }))) {
        const runs = DomUtils.getElementsByTagName((name) => name === 'w:t' || name === 'w:tab', paragraph);
        margins.add(runs.map((run) => DomUtils.textContent(run) || ' ').join('').trim());
      }
    }
    const { value: html } = await mammoth.convertToHtml({ buffer: await zip.generateAsync({ type: 'nodebuffer' }) }, {
      externalFileAccess: false,
      includeEmbeddedStyleMap: false,
      styleMap: ["p[style-name='Title'] => h1:fresh", 'comment-reference => sup'],
      convertImage: mammoth.images.imgElement(() => ({ src: '' })),
    });
    return html.length > 2 * maxText ? { fault: 'expands' } : { html, margins: [...margins].filter(Boolean) };
  }

  process.on('message', async (task) => {
    let reply, library;
    try {
      library = await load[task.format](task.libraries);
      watchdog.postMessage(task);
      reply = await { pdf, docx }[task.format](require('node:fs').readFileSync(task.path, { flag: task.flag }), library, task);
    } catch ({ syscall, name }) {
      reply = { fault: !library ? 'library' : syscall ? 'unreadable' : name === 'PasswordException' ? 'encrypted' : 'damaged' };
    }
    watchdog.postMessage({});
    process.send({ ...reply, isBloated: process.memoryUsage.rss() > task.maxMemory / 3 });
  });`;
