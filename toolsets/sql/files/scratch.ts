import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, mkdtempSync, openSync, readSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PREFIX = 'toolwright-tables-';
const folders = new Set<string>();
const removeAll = () => folders.forEach(removeFolder);

/** A private folder that goes when the process exits. That of a killed process goes when the next is made. */
export function makeFolder(): string {
  for (const name of readdirSync(tmpdir())) {
    if (name.startsWith(PREFIX) && hasEnded(parseInt(name.slice(PREFIX.length)))) removeFolder(join(tmpdir(), name));
  }
  const folder = mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`));
  if (folders.size === 0) process.off('exit', removeAll).on('exit', removeAll);
  folders.add(folder);
  return folder;
}

export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
    folders.delete(folder);
  } catch {
    // It is another user's, or still open on Windows and tried again at exit.
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** A list of texts that is kept on disk, in a file with no name. */
export class Spool {
  readonly #file: number;
  readonly #offsets = [0];
  #unwritten = '';

  constructor(folder: string) {
    const path = join(folder, randomUUID());
    this.#file = openSync(path, 'w+');
    rmSync(path);
  }

  get length(): number {
    return this.#offsets.length - 1;
  }

  add(text: string): void {
    this.#offsets.push((this.#offsets.at(-1) ?? 0) + Buffer.byteLength(text));
    if ((this.#unwritten += text).length > 2 ** 16) this.#flush();
  }

  get(index: number): string {
    const [start, end] = [this.#offsets[index], this.#offsets[index + 1]];
    if (start === undefined || end === undefined) throw new Error('It refers to text that it does not hold');
    if (this.#unwritten) this.#flush();
    const bytes = Buffer.allocUnsafe(end - start);
    readSync(this.#file, bytes, 0, bytes.length, start);
    return bytes.toString();
  }

  close(): void {
    closeSync(this.#file);
  }

  #flush(): void {
    appendFileSync(this.#file, this.#unwritten);
    this.#unwritten = '';
  }
}
