// How long SqlTools takes to load a CSV and an XLSX file, the most memory it uses, and its longest hold on the event loop.
//
//   npm run bench:setup && node bench/sheets.js [ROWS...]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';
import { strToU8, zipSync } from 'fflate';
import { SqlTools } from 'toolwright/toolsets/sql';

const HEADER = ['id', 'customer', 'city', 'amount', 'day'];
const CITIES = ['Köln', 'Paris', 'New York'];
const rowOf = (i) => [i, `Customer ${i}`, CITIES[i % 3], ((i * 793) % 100_003) / 100, `2024-03-${10 + (i % 20)}`];

function workbook(rows) {
  const texts = new Map();
  const indexOf = (text) => texts.get(text) ?? texts.set(text, texts.size).size - 1;
  const cell = (value) => (typeof value === 'number' ? `><v>${value}` : ` t="s"><v>${indexOf(value)}`);
  const xml = rows.map(
    (row, i) => `<row>${row.map((it, at) => `<c r="${'ABCDE'[at]}${i + 1}"${cell(it)}</v></c>`).join('')}</row>`,
  );
  const links = (...types) =>
    `<all>${types.map((it) => `<link Id="${it}" Type="${it}" Target="${it}"/>`).join('')}</all>`;
  const parts = {
    '_rels/.rels': links('officeDocument'),
    '_rels/officeDocument.rels': links('worksheet', 'sharedStrings'),
    officeDocument: '<workbook><sheet name="Orders" r:id="worksheet"/></workbook>',
    worksheet: `<sheetData>${xml.join('')}</sheetData>`,
    sharedStrings: `<sst>${Array.from(texts.keys(), (text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])), { level: 1 });
}

async function measure(files) {
  const [delay, sql, start] = [monitorEventLoopDelay(), new SqlTools({ files }), process.cpuUsage()];
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
  const began = performance.now();
  delay.enable();
  const { rows } = await sql.runQuery('SELECT count(*) FROM orders');
  const { user, system } = process.cpuUsage(start);
  const times = `${Math.round(performance.now() - began)} ms, ${Math.round((user + system) / 1e3)} ms of CPU`;
  console.log(`${rows[0][0]} rows: ${times}, ${Math.round(peak / 1e6)} MB, held ${Math.round(delay.max / 1e6)} ms`);
  clearInterval(sampler);
  await sql.close();
}

const [first, ...rest] = process.argv.slice(2);
if (first === '--measure') await measure(rest[0]);
else {
  const dir = mkdtempSync(join(tmpdir(), 'toolwright-bench-'));
  for (const count of first ? [first, ...rest].map(Number) : [100, 100_000, 1_000_000]) {
    const rows = [HEADER, ...Array.from({ length: count }, (_, i) => rowOf(i + 1))];
    for (const [name, write] of Object.entries({ 'orders.csv': () => rows.join('\n'), 'orders.xlsx': workbook })) {
      const path = join(dir, name);
      writeFileSync(path, write(rows));
      // A process of its own, with a heap too small to hold the rows.
      const script = ['--max-old-space-size=96', fileURLToPath(import.meta.url), '--measure', path];
      console.log(`${name}, ${statSync(path).size} bytes, ${String(execFileSync(process.execPath, script)).trim()}`);
    }
  }
  rmSync(dir, { recursive: true });
}
