import { fileURLToPath } from 'node:url';

/** Where something was called from. `Error.captureStackTrace` fills it, and it is formatted only if it is read. */
export interface Site {
  stack?: string;
}

export interface Frame {
  file: string;
  line: number;
}

const TYPESCRIPT_FRAME = /^\s*at (?:.*? \(|async )?(.+?\.[cm]?tsx?)(?:\?[^:]*)?:(\d+):\d+\)?$/gm;
const parsed = new WeakMap<Site, Frame[]>();

/** The frames of a site that are in the application's TypeScript source, innermost first. */
export function sourceFrames(site: Site): Frame[] {
  let frames = parsed.get(site);
  if (!frames) {
    frames = [...(site.stack ?? '').matchAll(TYPESCRIPT_FRAME)]
      .map(([, place = '', line]) => ({
        file: place.startsWith('file:') ? fileURLToPath(place) : place,
        line: Number(line),
      }))
      .filter(({ file }) => !/[\\/]node_modules[\\/]/.test(file));
    parsed.set(site, frames);
  }
  return frames;
}
