import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { type Stats, constants, lstatSync, renameSync } from 'node:fs';
import { access, mkdir, open, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { explained, refuse, tooLarge } from './errors.js';
import type { MaybePromise } from '../../src/core/json.js';
import type { Entry } from './folder.js';
import { formatOf } from './formats/documents.js';
import { READ_FLAGS, requireFile } from './text.js';
import { versionOf } from './version.js';

/** The last change queued for each file, across all instances. */
const queues = new Map<string, Promise<unknown>>();

const statsOf = (entry: Entry) => lstatSync(entry.real, { throwIfNoEntry: false });

async function currentText(entry: Entry, stats: Stats, maxBytes: number): Promise<Buffer> {
  if (!stats.isFile()) requireFile({ ...entry, kind: stats.isDirectory() ? 'folder' : 'special' });
  if (stats.size > maxBytes) throw tooLarge(maxBytes);
  // A rename asks only the folder's permission, so the file's own is checked here.
  if ((stats.mode & 0o222) === 0) throw refuse('unavailable', `${entry.path} is read-only, so nothing changed.`);
  await access(entry.real, constants.W_OK);
  const bytes = await readFile(entry.real, { flag: READ_FLAGS });
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw refuse('not_text', `${entry.path} is not UTF-8 text, and writing would corrupt it, so nothing changed.`);
  }
  return bytes;
}

async function writeNew(path: string, text: Buffer, like: Stats | undefined): Promise<void> {
  const file = await open(path, 'wx', like ? 0o600 : 0o666);
  try {
    await file.writeFile(text);
    if (like) {
      const { uid, gid } = await file.stat();
      if (uid !== like.uid || gid !== like.gid) await file.chown(like.uid, like.gid);
      await file.chmod(like.mode & 0o777);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Makes a file's new text from its old, which is `undefined` for a new file. */
type Change = (before: Buffer | undefined) => MaybePromise<Buffer>;

async function apply(entry: Entry, change: Change, maxBytes: number, signal?: AbortSignal): Promise<void> {
  const stats = statsOf(entry);
  const text = await change(stats && (await currentText(entry, stats, maxBytes)));
  if (text.length > maxBytes) throw tooLarge(maxBytes);

  signal?.throwIfAborted();
  await mkdir(dirname(entry.real), { recursive: true });
  const temporary = join(dirname(entry.real), `.toolwright-${randomUUID()}.tmp`);
  try {
    await writeNew(temporary, text, stats);
    signal?.throwIfAborted();
    if (versionOf(statsOf(entry)) !== versionOf(stats)) {
      throw refuse(
        'conflict',
        `Something else changed ${entry.path} meanwhile, so this change was not made. Read it again.`,
      );
    }
    renameSync(temporary, entry.real);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Replaces a file in one step, after the changes to it that were asked for earlier. */
export async function changeFile(entry: Entry, change: Change, maxBytes: number, signal?: AbortSignal): Promise<void> {
  if ((formatOf(entry) ?? 'html') !== 'html') {
    throw refuse(
      'not_text',
      `${entry.path} names a PDF or DOCX file, which text would corrupt, so nothing changed. Write a .md or .txt file.`,
    );
  }
  const run = () => apply(entry, change, maxBytes, signal);
  const turn = queues.get(entry.real)?.then(run, run) ?? run();
  queues.set(entry.real, turn);
  try {
    await turn;
  } catch (error) {
    throw explained(error, entry.path);
  } finally {
    if (queues.get(entry.real) === turn) queues.delete(entry.real);
  }
}
