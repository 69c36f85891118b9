import { readFileSync } from 'node:fs';
import { billingTeam } from './fixtures/billing-team.js';
import { expectWholeHistory } from './fixtures/harness.js';

// Never regenerate this file: it stands for what users have stored.
test('signed state of format version 1, written by another process, resumes whole', async () => {
  const state = JSON.parse(readFileSync('src/agent/fixtures/state-v1.json', 'utf8'));
  const log = [];
  const result = await billingTeam(log).resume(state, { 'a/p': true });
  expect(result).toMatchObject({ output: 'Done.', agentName: 'Billing', usage: { requests: 5 } });
  expect(result.messages.slice(0, state.messages.length)).toEqual(state.messages);
  expect(log).toEqual(['pay', 'note']);
  expectWholeHistory(result.messages);
});
