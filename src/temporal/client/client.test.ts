import fc from 'fast-check';
import { registerSecret } from 'toolwright';
import { DurableRuns, createWorker } from 'toolwright/temporal';
import { agentOf } from '../../agent/fixtures/harness.js';
import { joinPages, pageOf } from '../pages.js';
import { Narrator } from './narrator.js';

describe('before anything is sent', () => {
  const runs = new DurableRuns({ workflow: { getHandle: () => ({}) } });
  const cycle = {};
  cycle.self = cycle;
  registerSecret('a-registered-secret');

  test.each([
    [{ context: { since: new Date() } }, 'invalid_context', 'context.since is not plain JSON'],
    [{ context: { ids: [1, NaN] } }, 'invalid_context', 'context.ids.1 is not plain JSON'],
    [{ context: { db: { query: () => 1 } } }, 'invalid_context', 'context.db.query'],
    [{ context: { auth: 'Bearer a-registered-secret' } }, 'invalid_context', 'context.auth holds a registered secret'],
    [{ context: cycle }, 'invalid_context', 'refers to itself'],
    [{ conversation: {} }, 'invalid_option', 'takes no conversation'],
    [{ request: {} }, 'invalid_option', 'runOptions'],
    [{ signal: AbortSignal.abort() }, 'invalid_option', 'run.cancel()'],
  ])('start refuses options, case %#', async (options, code, words) => {
    await expect(runs.start('Main', 'Go.', options)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
  });

  test('start refuses an input that is malformed or too large', async () => {
    await expect(runs.start('Main', [{ role: 'tool', content: '' }])).rejects.toMatchObject({ code: 'invalid_input' });
    await expect(runs.start('Main', 'x'.repeat(20_000_000))).rejects.toMatchObject({ code: 'run_too_large' });
  });

  test('a decision must be one', async () => {
    await expect(runs.get('r').decide({ a: 'false' })).rejects.toMatchObject({ code: 'invalid_decision' });
  });

  test('a client needs a Client, and a worker agents of different names', async () => {
    expect(() => new DurableRuns()).toThrow('npm install @temporalio/client');
    await expect(createWorker({ agents: [] })).rejects.toMatchObject({ code: 'invalid_option' });
    await expect(createWorker({ agents: ['Main'] })).rejects.toMatchObject({ code: 'invalid_option' });
    await expect(createWorker({ agents: [agentOf([]), agentOf([])] })).rejects.toMatchObject({
      code: 'duplicate_agent_name',
    });
  });
});

test('a follower ends with the stored text, whatever it saw of earlier attempts and stale heartbeats', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b'), maxLength: 6 });
  const property = fc.property(fc.array(text), text, fc.array(text), (before, stored, after) => {
    const narrator = new Narrator();
    const tell = (live) => (it) => narrator.tell({ event: { type: 'text', text: it }, hops: [], step: '1' }, { live });
    const events = [...before.flatMap(tell(true)), ...tell(false)(stored), ...after.flatMap(tell(true))];
    expect(events.reduce((shown, event) => (event.type === 'retry' ? '' : shown + event.text), '')).toBe(stored);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('pages join up through a split character, and when the value changes between them', async () => {
  const [old, value] = ['x'.repeat(3_000_000), '😀'.repeat(600_000)];
  let reads = 0;
  const overTheWire = (page) => JSON.parse(Buffer.from(JSON.stringify(page)).toString());
  const joined = await joinPages(async (offset) =>
    overTheWire(pageOf(JSON.stringify(reads++ === 0 ? old : value), offset)),
  );
  expect(joined === value).toBe(true);
});
