// Runs that an earlier release began must go on under this one. To add a recording, see fixtures/record.ts.
import * as activitySdk from '@temporalio/activity';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { readFileSync, readdirSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { MemoryStore } from 'toolwright';
import { bundleWorkflow } from 'toolwright/temporal';
import { recordedAgent, recordedShop } from './fixtures/recorded-agent.js';
import { upgradeAskResult, upgradeCallResult } from './upgrade.js';
import { createActivities } from './worker/activities.js';
import { Transcripts } from './worker/transcripts.js';

const FOLDER = 'src/temporal/fixtures/histories';
const recordings = readdirSync(FOLDER);
const load = (file) => JSON.parse(gunzipSync(readFileSync(`${FOLDER}/${file}`)).toString());
const decoded = ({ payloads }) => JSON.parse(Buffer.from(payloads[0].data, 'base64').toString());
let workflowBundle;

beforeAll(async () => {
  const logger = new DefaultLogger('ERROR', () => undefined);
  Runtime.install({ logger, telemetryOptions: { logging: { filter: 'ERROR', forward: {} } } });
  workflowBundle = await bundleWorkflow({ logger });
}, 120_000);

async function replayErrors(histories) {
  const errors = [];
  const named = histories.map((history) => ({ workflowId: 'recorded', history }));
  for await (const { error } of Worker.runReplayHistories({ workflowBundle }, named)) errors.push(error?.name);
  return errors;
}

test('the workflow replays every recorded history, and not one in which a step differs', async () => {
  const histories = recordings.flatMap(load);
  const altered = JSON.parse(JSON.stringify(histories[0]).replace('"callTool"', '"askModel"'));
  expect(histories.length).toBeGreaterThan(recordings.length);
  expect(await replayErrors(histories)).toEqual(histories.map(() => undefined));
  expect(await replayErrors([altered])).toEqual(['DeterminismViolationError']);
});

test.each(recordings)('the activities make of the steps in %s what they made then', async (file) => {
  const client = { workflow: { getHandle: () => ({}) }, activity: { heartbeat: () => undefined } };
  const context = { info: { attempt: 1, heartbeatTimeoutMs: 60_000 }, client, heartbeat: () => undefined };
  const host = {
    agents: new Map([recordedAgent(), recordedShop()].map((agent) => [agent.name, agent])),
    store: new MemoryStore(),
    transcripts: new Transcripts(),
    onError: () => undefined,
  };
  const activities = createActivities({ ...activitySdk, Context: { current: () => context } }, host);
  // Ids are made from a run's, and formats differ in what they tell followers and the workflow besides.
  const lasting = (key, it) =>
    /^(runId|traceId|notes|writes|steps|isUnanswered)$/.test(key) || (key === 'usage' && it?.requests === 0)
      ? undefined
      : key === 'pending'
        ? it.map(({ id, callId, ...call }) => call)
        : it;
  const settled = (result) => JSON.parse(JSON.stringify(result, lasting));
  let compared = 0;

  for (const { events } of load(file)) {
    host.transcripts = new Transcripts();
    for (const { activityTaskCompletedEventAttributes: completed } of events) {
      if (!completed) continue;
      const { activityType, input } = events[completed.scheduledEventId - 1].activityTaskScheduledEventAttributes;
      if (activityType.name === 'record') continue;
      const [step, result] = [decoded(input), decoded(completed.result)];
      // What went by query or in pages takes a server, and the rest of this execution builds on it.
      if (!step.value || !result.value) break;
      const then = step.value.call
        ? upgradeCallResult(result.value, step.value)
        : upgradeAskResult(result.value, step.value.state);
      expect(settled(await activities[activityType.name](step))).toMatchObject(settled({ value: then }));
      compared += 1;
    }
  }
  expect(compared).toBeGreaterThan(5);
});
