import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, ToolRegistry, hostedMcpTool } from 'toolwright';
import { DurableRuns } from 'toolwright/temporal';
import { scriptedModel } from 'toolwright/testing';
import { kill } from '../../scripts/temporal/dev-server.js';
import { calls, hang, resultsIn, toolOf } from '../agent/fixtures/harness.js';
import { runExample } from '../../examples/fixtures/run-example.js';
import { agentOf, pendingOf, until, useCluster } from './fixtures/cluster.js';
import { crashingAgent } from './fixtures/crashing-agent.js';

const cluster = useCluster();
const folder = mkdtempSync(join(tmpdir(), 'toolwright-'));
const children = [];
afterEach(() => Promise.all(children.map((child) => kill(child))));
afterAll(() => rmSync(folder, { recursive: true }));

test.each(['SIGKILL', 'SIGSTOP'])('after %s, repeats only the calls that are safe to repeat', async (signal) => {
  const [log, bundle] = [join(folder, signal), join(folder, 'workflow.js')];
  writeFileSync(log, '');
  writeFileSync(bundle, cluster.workflowBundle.code);
  const lines = (start = '') =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => line && line.startsWith(start));
  const args = [
    '--import',
    'tsx',
    'src/temporal/fixtures/doomed-worker.ts',
    cluster.server.address,
    signal,
    bundle,
    log,
  ];
  const doomed = spawn(process.execPath, args, { stdio: 'inherit' });
  children.push(doomed);
  const runs = new DurableRuns(cluster.server.client, { taskQueue: signal, heartbeatTimeoutMs: 4000 });
  const started = await Promise.all(
    ['write', 'stalled', 'read', 'put'].map((name) => runs.start('Main', name, { id: name + signal })),
  );
  await until(() => lines().length === 4);

  doomed.kill(signal);
  await cluster.startWorker({ agents: [crashingAgent(log, () => 'Finished.')], taskQueue: signal });
  const outputs = await Promise.all(started.map(async (run) => (await run.result()).output));
  // Counted now: a stopped worker may have been handed retries, which it is free to run when it wakes.
  expect([lines('read').length, lines('put').length]).toEqual([2, 2]);
  if (signal === 'SIGSTOP') {
    doomed.kill('SIGCONT');
    await until(() => lines('dropped').length + lines('stalled').length > 0);
  }

  const unknown = expect.stringContaining('outcome is unknown');
  expect(outputs).toEqual([unknown, unknown, 'Finished.', 'Finished.']);
  expect([lines('write').length, lines('stalled').length]).toEqual([1, 0]);
  expect(new Set(lines('put')).size).toBe(1);
});

test("takes a worker's shutdown for a crash, and not for the run's cancellation", async () => {
  let started = 0;
  const work = () => ((started += 1) <= 2 ? hang() : 'Finished.');
  const tools = [toolOf('read', work, { readOnly: true }), toolOf('write', work, { concurrent: true })];
  const { start, replaceWorker } = await cluster.deploy(agentOf([calls('read', 'write'), 'Done.'], tools));
  const run = await start();
  await until(() => started === 2);
  await replaceWorker();
  expect([resultsIn(await run.result()), started]).toEqual([
    ['Finished.', expect.stringContaining('outcome is unknown')],
    3,
  ]);
});

test.each([{ resumable: true }, { idempotent: true }])(
  'does not repeat a write inside a tool with %j',
  async (policy) => {
    let paid = 0;
    const registry = new ToolRegistry([toolOf('pay', () => (paid += 1), { needsApproval: true })]);
    const settle = (_args, parent) => registry.call('pay', {}, { parent }).then(hang);
    const agent = agentOf([calls('settle'), 'Done.'], [toolOf('settle', settle, policy)]);
    const { start, replaceWorker } = await cluster.deploy(agent);
    const run = await start();
    await run.approve((await pendingOf(run))[0].id);
    await until(() => paid);
    await replaceWorker();
    expect([resultsIn(await run.result()), paid]).toEqual([[expect.stringContaining('outcome is unknown')], 1]);
  },
);

test('does not repeat a request in which the provider may have run tools', async () => {
  const model = scriptedModel(hang, { hosts: 'openai.responses' });
  const tools = [hostedMcpTool({ serverLabel: 'shop', serverUrl: 'https://shop.example/mcp' })];
  const { start, replaceWorker } = await cluster.deploy(new Agent({ name: 'Main', model, tools }));
  const run = await start();
  await until(() => model.requests.length === 1);
  await replaceWorker();
  await expect(run.result()).rejects.toMatchObject({ code: 'outcome_unknown' });
  expect(model.requests).toHaveLength(1);
});

test('the example prints what it says', async () => {
  const [, comment] = readFileSync('examples/durable/main.ts', 'utf8').split('\n// Output:\n');
  const { code, stdout } = await runExample('durable/main.ts', [], { TEMPORAL_ADDRESS: cluster.server.address });
  expect({ code, stdout }).toEqual({ code: 0, stdout: comment.replaceAll(/^\/\/ ?/gm, '') });
});
