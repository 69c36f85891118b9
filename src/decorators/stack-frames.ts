import { findSourceMap } from 'node:module';
import { fileURLToPath } from 'node:url';

/** Where something was called from. `Error.captureStackTrace` fills it, and it is formatted only if it is read. */
export interface Site {
  stack?: string;
  /** The method as `@tool` met it, before any decorator above could wrap it. */
  method?: unknown;
  /** The method as it was written, before any decorator below could wrap it. */
  original?: unknown;
}

export interface Sites {
  /** The nearest `@tool` on the method. */
  declared: Site;
  /** The call to `extractTools`. */
  extracted: Site;
}

export interface Frame {
  file: string;
  line: number;
  column: number;
}

const TYPESCRIPT_FRAME = /^\s*at (?:async )?(?:.*? \((?=.*\)$))?(.+?\.[cm]?tsx?)(?:\?[^:]*)?:(\d+):(\d+)\)?$/gm;
const parsed = new WeakMap<Site, Frame[]>();

/** The frames of a site that are in the application's TypeScript source, innermost first. */
export function sourceFrames(site: Site): Frame[] {
  let frames = parsed.get(site);
  if (!frames) {
    frames = [...(site.stack ?? '').matchAll(TYPESCRIPT_FRAME)]
      .map(([, place = '', line, column]) => ({
        file: place.startsWith('file:') ? fileURLToPath(place) : place,
        line: Number(line),
        column: Number(column),
      }))
      .filter(({ file }) => !isInstalled(file) && !isBuilt(file));
    parsed.set(site, frames);
  }
  return frames;
}

export function isInstalled(file: string): boolean {
  return /[\\/]node_modules[\\/]/.test(file);
}

/**
 * With source maps on, compiled code's stacks name its sources too. Those are not what runs: they may have been edited
 * since the build, and will be gone once it is deployed.
 */
function isBuilt(file: string): boolean {
  const entry = process.argv[1];
  if (!process.sourceMapsEnabled || !entry || isInstalled(entry) || /\.[cm]?tsx?$/.test(entry)) return false;
  return [entry, `${entry}.js`].some((path) => findSourceMap(path)) && !findSourceMap(file);
}
