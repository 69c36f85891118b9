import { existsSync, statSync, utimesSync, watch } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** For each file, those that its schemas were read from. */
const sources = new Map<string, Set<string>>();
const watched = new Set<string>();

/**
 * A transformer cannot tell webpack what a module depends on, and ts-loader follows only direct imports. So when one of
 * `others` changes, the file gets a new modification time, which has webpack build it again.
 */
export function touchOnChange(file: string, others: string[]): void {
  sources.set(resolve(file), new Set(others));
  for (const folder of others.map((it) => dirname(it))) {
    if (watched.has(folder) || folder.includes('node_modules') || !existsSync(folder)) continue;
    watched.add(folder);
    watch(folder, { persistent: false }, (_event, name) => touchDependants(join(folder, name ?? '')));
  }
}

/** When each file was touched, lest two that read each other do so without end. */
const touched = new Map<string, number>();

function touchDependants(changed: string): void {
  if (touched.has(changed) && touched.get(changed) === modifiedAt(changed)) return;
  for (const [file, others] of sources) {
    if (file === changed || !others.has(changed) || !existsSync(file)) continue;
    utimesSync(file, new Date(), new Date());
    touched.set(file, modifiedAt(file));
  }
}

const modifiedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
