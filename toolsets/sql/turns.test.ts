import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { untilAborted } from '../../src/core/abort.js';
import { Turns } from './turns.js';

it('finishes every job once, and never runs more than there are places', async () => {
  const delays = fc.array(fc.constantFrom(0, 1, 5, 250), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 4 }), delays, async (places, jobs) => {
    const turns = new Turns(places);
    const finished: number[] = [];
    let running = 0;
    const job = (delay, index) =>
      turns.take(async (signal) => {
        expect(++running).toBeLessThanOrEqual(places);
        await untilAborted(sleep(delay), signal).finally(() => running--);
        finished.push(index);
      });
    await Promise.all(jobs.map(job));
    expect(finished.sort()).toEqual([...jobs.keys()]);
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

it('lets a cancelled job leave the queue at once', async () => {
  const turns = new Turns(1);
  void turns.take(() => new Promise(() => undefined));
  await expect(turns.take(async () => 1, AbortSignal.abort(new Error('gone')))).rejects.toThrow('gone');
});
