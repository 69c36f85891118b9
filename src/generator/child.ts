// The generator as a process of its own, so that no compiler stays in the application: JSON in, JSON out.
import { readFileSync } from 'node:fs';
import { ToolwrightError } from '../core/errors.js';
import type { SourceRequest } from '../schema/source-report.js';
import { reportOn } from './report.js';

try {
  process.stdout.write(JSON.stringify(reportOn(JSON.parse(readFileSync(0, 'utf8')) as SourceRequest)));
} catch (error) {
  if (!(error instanceof ToolwrightError)) throw error;
  process.stdout.write(JSON.stringify({ error: { code: error.code, message: error.message } }));
}
