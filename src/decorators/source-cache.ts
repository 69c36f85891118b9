import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { builtFile } from '../core/built-file.js';
import { ToolwrightError, messageOf } from '../core/errors.js';
import type {
  DigestReport,
  DigestRequest,
  EmitReport,
  EmitRequest,
  SourceReport,
  SourceRequest,
} from '../schema/source-report.js';
import { ADD_SCHEMAS } from '../schema/stored-signature.js';
import { isInstalled } from './stack-frames.js';

type Request = SourceRequest | EmitRequest | DigestRequest;
type Report = SourceReport | EmitReport | DigestReport;

interface CacheEntry {
  fingerprint: string;
  report: Report;
}

/** The generator's answer: from disk while no file that it read has changed, and else from a process of its own. */
export function cachedReport(request: SourceRequest): SourceReport;
export function cachedReport(request: EmitRequest): EmitReport;
export function cachedReport(request: DigestRequest): DigestReport;
export function cachedReport(request: Request): Report {
  const generator = generatorPath();
  const path = cachePath(request, generator);
  const cached = path && readEntry(path);
  if (cached) return cached;

  const started = Date.now();
  const report = runGenerator(request, generator);
  report.inputs.push(generator);
  // A file saved during the run may have been read before or after.
  const settled = report.inputs.every((file) => (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) <= started);
  if (path && settled && !report.incomplete) writeEntry(path, { fingerprint: fingerprint(report.inputs), report });
  return report;
}

function generatorPath(): string {
  const path = builtFile('esm/generator-child.js');
  if (isAbsolute(path) && existsSync(path)) return path;
  throw new ToolwrightError(
    'generator_failed',
    `The schema generator is not beside this copy of toolwright. ${ADD_SCHEMAS}.`,
  );
}

function runGenerator(request: Request, generator: string): Report {
  let output: string;
  try {
    output = execFileSync(process.execPath, [generator], {
      input: JSON.stringify(request),
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
      // The application's loaders and preloaded scripts are its own code, which generating never runs.
      env: { ...process.env, NODE_OPTIONS: '' },
    });
  } catch (cause) {
    const message = `Reading the tools' types failed. ${ADD_SCHEMAS}.\n${messageOf(cause)}`;
    throw new ToolwrightError('generator_failed', message, { cause });
  }
  const answer = JSON.parse(output) as Report | { error: { code: string; message: string } };
  if ('error' in answer) throw new ToolwrightError(answer.error.code, answer.error.message);
  return answer;
}

function cachePath(request: Request, generator: string): string | undefined {
  const key = createHash('sha256')
    .update(JSON.stringify([request, generator]))
    .digest('hex')
    .slice(0, 32);
  for (let place = request.files[0] ?? ''; place !== dirname(place); place = dirname(place)) {
    const modules = join(dirname(place), 'node_modules');
    if (existsSync(modules)) return join(modules, '.cache', 'toolwright', `${key}.json`);
  }
  return undefined;
}

/** The project's files count by content. Packages have many files and change only by being installed anew. */
function fingerprint(files: string[]): string {
  const hash = createHash('sha256');
  for (const file of files) {
    const stats = statSync(file, { throwIfNoEntry: false });

    hash
      .update(stats && !isInstalled(file) ? readFileSync(file) : `${stats?.size ?? ''} ${stats?.ctimeMs ?? ''}`)
      .update('\0');
  }
  return hash.digest('hex');
}

function readEntry(path: string): Report | undefined {
  try {
    const entry = JSON.parse(readFileSync(path, 'utf8')) as CacheEntry;
    return entry.fingerprint === fingerprint(entry.report.inputs) ? entry.report : undefined;
  } catch {
    return undefined;
  }
}

function writeEntry(path: string, entry: CacheEntry): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    // Test runners start many processes at once, and none may read half a file.
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(entry));
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // A read-only project only starts more slowly.
  }
}
