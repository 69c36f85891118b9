import { type Stats, stat, unwatchFile, watchFile } from 'node:fs';

const POLL_MS = 150;

/** It polls, because `fs.watch` loses a file that an editor or Git replaces, and cannot wait for one to appear. */
export class FileWatcher {
  #paths = new Set<string>();

  constructor(private readonly onChange: () => void) {}

  readonly #listener = (now: Stats, before: Stats): void => {
    if (now.mtimeMs !== before.mtimeMs || now.ino !== before.ino || now.size !== before.size) this.onChange();
  };

  /** Watches just these paths. One that is new here counts as changed if it was written after `readAt`. */
  watch(paths: Iterable<string>, readAt = Infinity): void {
    const wanted = new Set(paths);
    for (const path of this.#paths) if (!wanted.has(path)) unwatchFile(path, this.#listener);
    for (const path of wanted) {
      if (this.#paths.has(path)) continue;
      watchFile(path, { interval: POLL_MS }, this.#listener);
      stat(path, (error, stats) => {
        if (!error && stats.isFile() && stats.mtimeMs > readAt && stats.mtimeMs <= Date.now()) this.onChange();
      });
    }
    this.#paths = wanted;
  }
}
