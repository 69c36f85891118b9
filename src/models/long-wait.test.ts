import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { jest } from '@jest/globals';
import { openaiModel } from 'toolwright';
import { ask } from './fixtures/loopback.js';

// In a process of its own, since Jest hides Node's global dispatcher from a test.
it("outwaits the limits of Node's fetch, by way of the user's dispatcher", async () => {
  const program = fileURLToPath(new URL('fixtures/impatient-fetch.mjs', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [program]);
  const waited = (way) => ({ outcomes: ['ok', 'ok'], ways: [way, way] });
  expect(JSON.parse(stdout)).toEqual({
    unasked: { outcomes: ['model_unreachable', 'model_reply_cut'], ways: ['global', 'global'] },
    own: waited('global'),
    passedOn: waited('global'),
    client6: waited('global'),
    client7: waited('global'),
    clientWithProxy: waited('proxy'),
    fetchWithProxy: { outcomes: expect.anything(), ways: ['proxy', 'proxy'] },
    clientFetchWithProxy: { outcomes: expect.anything(), ways: ['proxy', 'proxy'] },
  });
}, 30_000);

it('does not pay again when a fetch keeps its own limit', async () => {
  const now = jest.spyOn(Date, 'now').mockReturnValue(0);
  const fetch = jest.fn(async () => {
    now.mockReturnValue(300_000);
    throw new TypeError('fetch failed');
  });
  const onDiscarded = jest.fn();
  const model = openaiModel('m', { baseURL: 'http://127.0.0.1/v1', fetch, timeoutMs: 900_000 });
  const error = await ask(model, { onDiscarded }).catch((thrown) => thrown);
  now.mockRestore();
  expect(error).toMatchObject({ code: 'model_timeout', message: expect.stringContaining('headersTimeout') });
  expect([fetch.mock.calls.length, onDiscarded.mock.calls.length]).toEqual([1, 1]);
});
