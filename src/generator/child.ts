// The generator as a process of its own, so that no compiler stays in the application: JSON in, JSON out.
import { readFileSync } from 'node:fs';
import { ToolwrightError } from '../core/errors.js';
import type { DigestReport, DigestRequest, EmitRequest, SourceRequest } from '../schema/source-report.js';
import { emit } from './emit.js';
import { draftModules } from './generate.js';
import { reportOn } from './report.js';
import { toolDigests } from './take-notes.js';

function digests({ files: [out], tsconfig, paths }: DigestRequest): DigestReport {
  const { project, program, drafts } = draftModules(tsconfig, [{ paths, out }]);
  const read = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
  return {
    tools: drafts.map(toolDigests)[0] ?? {},
    inputs: [...project.configs, ...read.map(({ fileName }) => fileName)],
    incomplete: JSON.stringify(drafts[0]?.toolsets).includes('cannot be found'),
  };
}

try {
  const request = JSON.parse(readFileSync(0, 'utf8')) as SourceRequest | EmitRequest | DigestRequest;
  const report = 'emit' in request ? emit(request) : 'tsconfig' in request ? digests(request) : reportOn(request);
  process.stdout.write(JSON.stringify(report));
} catch (error) {
  if (!(error instanceof ToolwrightError)) throw error;
  process.stdout.write(JSON.stringify({ error: { code: error.code, message: error.message } }));
}
