// The first and a later search of one PDF, DOCX or HTML document: small, usual, and ten times that.
//
//   npm run build && node bench/formats.js
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { DocumentTools } from '../dist/esm/toolsets/documents.js';
import { docx, pdf } from '../toolsets/files/fixtures/documents.js';

const line = (page, at) =>
  `Clause ${page}.${at} says that parcels for depot ${page * at} leave before noon on working days.`;
const pagesOf = (count) =>
  Array.from({ length: count }, (_, page) => Array.from({ length: 30 }, (_, at) => line(page, at)));
const FORMATS = { pdf, docx: (pages) => docx(pages.flat()), html: (pages) => `<p>${pages.flat().join('<p>')}` };

/** By the clock, since the parsing is in another process. */
async function timed(tools) {
  const start = performance.now();
  const { results, note } = await tools.searchDocuments('parcels');
  if (note || results.length === 0) throw new Error(note);
  return Math.round(performance.now() - start);
}

const report = {};
for (const [format, make] of Object.entries(FORMATS)) {
  for (const pages of [1, 50, 500]) {
    const root = mkdtempSync(join(tmpdir(), 'toolwright-formats-'));
    writeFileSync(join(root, `terms.${format}`), make(pagesOf(pages)));
    // A file that was only just written is read again at each search.
    await setTimeout(100);
    const [tools, delay] = [new DocumentTools({ root }), monitorEventLoopDelay()];
    delay.enable();
    const [first, later] = [await timed(tools), await timed(tools)];
    report[`${format}, ${pages} pages`] = { first, later, held: Math.round(delay.max / 1e6) };
    delay.disable();
    rmSync(root, { recursive: true });
  }
}
console.log(
  'Milliseconds. The first row of each format includes loading its library. `held` is the longest stall of the event loop.',
);
console.table(report);
