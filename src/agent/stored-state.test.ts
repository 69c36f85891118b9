import { readFileSync } from 'node:fs';
import { billingTeam } from './fixtures/billing-team.js';
import { expectWholeHistory } from './fixtures/harness.js';

// Never regenerate these files: they stand for what users have stored.
test.each([
  [1, 'a/p'],
  [2, 'a/pending_de4c7e5b597b1b6165339c80'],
])('signed state of format version %d, written by another process, resumes whole', async (version, id) => {
  const state = JSON.parse(readFileSync(`src/agent/fixtures/state-v${version}.json`, 'utf8'));
  const log = [];
  const result = await billingTeam(log).resume(state, { [id]: true });
  expect(result).toMatchObject({ output: 'Done.', agentName: 'Billing', state: { usage: { requests: 5 } } });
  expect(result.messages.slice(0, state.messages.length)).toEqual(state.messages);
  expect(log).toEqual(['pay', 'note']);
  expectWholeHistory(result.messages);
});
