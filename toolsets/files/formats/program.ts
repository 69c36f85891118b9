import { DOCX_HELPERS, readDocx } from './read-docx.js';
import { PDF_HELPERS, readPdf } from './read-pdf.js';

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
  console.log = console.info = console.warn = () => {};
  process.on('unhandledRejection', () => {});
  // PDF.js makes one as it loads, though only drawing needs it.
  globalThis.DOMMatrix ??= class {};

  const load = {
    pdf: ([main]) => import(new URL('../legacy/build/pdf.mjs', require('node:url').pathToFileURL(main))),
    docx: (paths) => paths.map((path) => require(path)),
  };

  const read = {
    pdf: (...given) => (${String(readPdf)})(...given, [${PDF_HELPERS.join()}], require('node:zlib'), (earnedMs) => watchdog.postMessage({ earnedMs })),
    docx: (...given) => (${String(readDocx)})(...given, [${DOCX_HELPERS.join()}], require('node:stream')),
  };

  process.on('message', async (task) => {
    let reply, library;
    try {
      library = await load[task.format](task.libraries);
      watchdog.postMessage(task);
      reply = await read[task.format](require('node:fs').readFileSync(task.path, { flag: task.flag }), library, task);
    } catch ({ syscall, name, message }) {
      reply = { fault: !library ? 'library' : syscall ? 'unreadable' : name === 'PasswordException' ? 'encrypted' : /call stack/.test(message) ? 'nested' : 'damaged' };
    }
    watchdog.postMessage({});
    process.send({ ...reply, isBloated: process.memoryUsage.rss() > task.maxMemory / 3 });
  });`;
