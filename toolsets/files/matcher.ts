import { once } from 'node:events';
import { Spares, Thread } from '../spares.js';
import { untilAborted } from '../../src/core/abort.js';
import { refuse } from './errors.js';
import type { Job } from './job.js';

/** Lines to test. Part of a long line comes with its surroundings, and a match must start between `from` and `to`. */
export interface Piece {
  text: string;
  from?: number;
  to?: number;
}

/** The first match in a line, by indexes from 0. */
export type Hit = [piece: number, line: number, lineStart: number, column: number];

/** Its source also runs in a thread, so it uses nothing outside itself. */
export function findHits(pattern: RegExp, pieces: Piece[]): Hit[] {
  const global = new RegExp(pattern, `${pattern.flags}g`);
  const hits: Hit[] = [];
  for (const [index, { text, from = 0, to = Infinity }] of pieces.entries()) {
    for (let start = 0, line = 0; start < text.length; line++) {
      const lineEnd = text.indexOf('\n', start);
      const end = lineEnd < 0 ? text.length : lineEnd;
      global.lastIndex = line === 0 ? from : 0;
      const match = global.exec(text.slice(start, end));
      if (match && match.index < to) hits.push([index, line, start, match.index]);
      start = end + 1;
    }
  }
  return hits;
}

const PROGRAM = `
  const { parentPort } = require('node:worker_threads');
  parentPort.on('message', (args) => parentPort.postMessage((${findHits.toString()})(...args)));`;

const spares = new Spares<Thread>();

/** Runs a model's pattern, which may backtrack for ever, in a thread that is ended when the job's time is up. */
export async function findHitsInThread(pattern: RegExp, pieces: Piece[], job: Job): Promise<Hit[]> {
  if (pieces.length === 0) return [];
  const worker = spares.take() ?? new Thread(PROGRAM);
  let timer;
  try {
    worker.postMessage([pattern, pieces]);
    const reply = new Promise<unknown[]>((resolve, reject) => {
      timer = setTimeout(() => reject(job.timeout()), Math.max(job.remainingMs, 0));
      once(worker, 'message').then(resolve, (error: unknown) => {
        reject(refuse('invalid_pattern', 'The pattern is too complex. Use a simpler one.', error));
      });
    });
    const [hits] = await untilAborted(reply, job.signal);
    spares.keep(worker);
    return hits as Hit[];
  } catch (error) {
    void worker.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
