import { readFileSync } from 'node:fs';
import { ToolwrightError } from '../../core/errors.js';
import { isBundled } from './libraries.cjs';

export function unreachable(place: string): never {
  throw new ToolwrightError(
    'transformer_unreachable',
    `${place}: the application has a copy of class-transformer or class-validator that is out of reach, so an ` +
      '@Exclude or a rule could be missed. Bundle toolwright, class-validator and class-transformer together, or ' +
      'leave all three external. After jest.resetModules(), import them again.',
  );
}

/** The entry point, and the files of the callers. */
function runningFiles(): string[] {
  const settings = Error as { stackTraceLimit: number; prepareStackTrace?: unknown };
  const { stackTraceLimit, prepareStackTrace } = settings;
  Object.assign(settings, { stackTraceLimit: 50, prepareStackTrace: (_error: Error, sites: unknown) => sites });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(settings, { stackTraceLimit, prepareStackTrace });
  return [...new Set([process.argv[1], ...sites.map((site) => site.getFileName())])].flatMap((file) => file ?? []);
}

function embedsTransformer(file: string): boolean {
  try {
    return /\baddExcludeMetadata ?[(=]/.test(readFileSync(file.startsWith('file:') ? new URL(file) : file, 'latin1'));
  } catch {
    // Not a file, such as one of Node's own modules.
    return false;
  }
}

let bundles: string[] | undefined;

/** A bundled class-transformer leaves no trace in the process, but no minifier renames its methods in the file. */
export function refuseSeparateBundle(): void {
  const [bundle] = (bundles ??= isBundled ? [] : runningFiles().filter(embedsTransformer));
  if (bundle) unreachable(bundle);
}
