import { HAS } from '../watch.js';
import { FIND_MISTAKES } from './find-mistakes.js';
import { LIST_READS } from './list-reads.js';

const GLOBALS = 'declare const console: any, performance: any, InternalError: any, help: (...names: any[]) => string;';

/** Runs in a worker thread, and keeps the compiler and its parsed library from one script to the next. */
export const CHECKER = String.raw`
  const { parentPort, workerData: compilerPath } = require('node:worker_threads');
  const { SourceMap, createRequire } = require('node:module');
  const ts = createRequire(compilerPath)(compilerPath);
  const findMistakes = ${FIND_MISTAKES};
  const listReads = ${LIST_READS};
  const options = {
    target: ts.ScriptTarget.ES2022, lib: ['lib.esnext.d.ts'], types: [], sourceMap: true, removeComments: true,
    moduleDetection: ts.ModuleDetectionKind.Legacy,
  };
  const parse = (name, text) =>
    ts.createSourceFile(name, text, { languageVersion: options.target, jsDocParsingMode: ts.JSDocParsingMode.ParseNone }, true);
  const library = new Map(), libraryFolder = require('node:path').dirname(ts.getDefaultLibFilePath(options));

  /** A script can name other files, and gets none of them. */
  function libraryFile(name) {
    const base = name.split('/').pop();
    if (!/^lib\.(es|decorators)[\w.]*\.d\.ts$/.test(base)) return undefined;
    if (!library.has(base)) library.set(base, parse(name, ts.sys.readFile(libraryFolder + '/' + base) ?? ''));
    return library.get(base);
  }

  const withoutIn = (context) => function visit(original) {
    const node = ts.visitEachChild(original, visit, context);
    if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.InKeyword || ts.isPrivateIdentifier(node.left)) return node;
    return ts.setTextRange(ts.factory.createCallExpression(ts.factory.createIdentifier('${HAS}'), undefined, [node.left, node.right]), original);
  };

  function compile({ code, declarations, checks }) {
    // In a function it may await and return. Lines count from 0 here, so they match the script's own from 1.
    const own = { 'script.ts': parse('script.ts', 'async function script() {\n' + code + '\n;}'), 'tools.d.ts': parse('tools.d.ts', declarations + '\n${GLOBALS}') };
    const script = own['script.ts'];
    const host = { ...ts.createCompilerHost(options), getSourceFile: (name) => own[name] ?? libraryFile(name), fileExists: () => false, readFile() {}, directoryExists: () => false };
    const program = ts.createProgram(Object.keys(own), checks ? options : { ...options, lib: undefined, noLib: true }, host);
    const [fault] = program.getSyntacticDiagnostics(script);
    if (fault) {
      const line = Math.min(script.getLineAndCharacterOfPosition(fault.start).line, code.split('\n').length);
      return { syntaxError: ts.flattenDiagnosticMessageText(fault.messageText, ' ') + ' (line ' + line + ')' };
    }
    if (script.statements.length > 1) return { syntaxError: 'A "}" closes nothing.' };
    const mistakes = checks ? findMistakes(ts, program, script, own['tools.d.ts']) : [];
    if (mistakes.length > 0) return { mistakes: mistakes.sort((a, b) => a.line - b.line).slice(0, 10) };

    const emitted = {};
    program.emit(script, (name, text) => (emitted[name] = text), undefined, false, { after: [withoutIn] });
    const all = emitted['script.js'].split('\n'), first = all.findIndex((line) => line.startsWith('async function script()')) + 1;
    const body = all.slice(first, all.lastIndexOf('}')), map = new SourceMap(JSON.parse(emitted['script.js.map']));
    const lines = body.map((line, index) => map.findEntry(first + index, Math.max(line.search(/\S/), 0)).originalLine);
    return { code: [all.slice(0, first - 1).join('\n'), ...body].join('\n'), lines: [...Array(Math.max(first - 1, 1)).fill(1), ...lines], reads: listReads(ts, script) };
  }

  parentPort.on('message', (job) => {
    try {
      parentPort.postMessage(compile(job));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      parentPort.postMessage({ syntaxError: 'It is nested too deeply.' });
    }
  });`;
