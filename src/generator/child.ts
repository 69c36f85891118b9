// The generator as a process of its own, so that no compiler stays in the application: JSON in, JSON out.
import { readFileSync } from 'node:fs';
import { ToolwrightError } from '../core/errors.js';
import type { EmitRequest, SourceRequest } from '../schema/source-report.js';
import { emit } from './emit.js';
import { reportOn } from './report.js';

try {
  const request = JSON.parse(readFileSync(0, 'utf8')) as SourceRequest | EmitRequest;
  process.stdout.write(JSON.stringify('emit' in request ? emit(request) : reportOn(request)));
} catch (error) {
  if (!(error instanceof ToolwrightError)) throw error;
  process.stdout.write(JSON.stringify({ error: { code: error.code, message: error.message } }));
}
