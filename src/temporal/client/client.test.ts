import fc from 'fast-check';
import { registerSecret } from 'toolwright';
import { DurableRuns, createWorker } from 'toolwright/temporal';
import { agentOf } from '../../agent/fixtures/harness.js';
import { joinPages, pageOf } from '../pages.js';
import { Notebook } from '../worker/notebook.js';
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
    [{ conversation: '' }, 'invalid_conversation_id', '1 to 500 characters'],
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
    const edit = { approved: true, arguments: { key: 'a-registered-secret' } };
    await expect(runs.get('r').decide({ a: edit })).rejects.toThrow('registered secret');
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

test('a follower ends with the stored text and no part of a secret, whichever heartbeats and attempts it saw', () => {
  registerSecret('X X-X');
  const piece = fc.tuple(fc.constantFrom(['a'], ['b '], ['X', ' X', '-X']), fc.boolean());
  const property = fc.property(fc.array(fc.array(piece), { minLength: 1, maxLength: 3 }), (attempts) => {
    const [narrator, events, stale] = [new Narrator(), [], []];
    const tell = (notes) => events.push(...notes.flatMap((note) => narrator.tell({ ...note, hops: [], step: '1' })));
    let notebook;
    for (const [number, pieces] of attempts.entries()) {
      notebook = new Notebook(number + 1);
      notebook.add({ type: 'step_start' });
      for (const [texts, isSeen] of pieces) {
        for (const text of texts) {
          notebook.add({ type: 'text', text });
          stale.push(...notebook.soFar());
          if (isSeen) tell(notebook.soFar());
        }
      }
    }
    notebook.add({ type: 'step_end' });
    tell([...notebook.all(), ...stale]);

    const shown = events.reduce((text, event) => (event.type === 'retry' ? '' : text + (event.text ?? '')), '');
    const written = attempts.at(-1).flatMap(([texts]) => texts);
    expect(shown).toBe(written.join('').replaceAll('X X-X', '[redacted]'));
    expect(JSON.stringify(stale)).not.toContain('X');
    expect(events.flatMap(({ type }) => type.match(/^step.*/) ?? [])).toEqual(['step_start', 'step_end']);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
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
