import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { clientOf, startInspector } from './fixtures/inspector.js';
import { timelineOf } from './page/runs/timeline.js';

const source = readFileSync('src/inspector/fixtures/desk.js', 'utf8');
const project = scratchProject({ 'desk.js': source });
let inspector, client;
beforeAll(async () => (client = await clientOf((inspector = await startInspector(project, 'desk.js')))));
afterAll(() => inspector.stop());
beforeEach(async () => {
  for (const file of ['go', 'stubborn']) rmSync(join(project, file), { force: true });
  writeFiles(project, { effects: '' });
  await client.send({ type: 'new_chat' });
  await client.next('chat', ({ runId }) => runId === '');
});

const effects = () => readFileSync(join(project, 'effects'), 'utf8').split('\n').filter(Boolean);
const say = (text: string) => client.send({ type: 'say', text });
const callsOf = (...calls) => JSON.stringify(calls.map((it) => (typeof it === 'string' ? { name: it } : it)));
const call = (...calls) => say(callsOf(...calls));
const end = () => client.next('entry', ({ kind }) => kind === 'end');
const paused = async () => (await client.next('chat', ({ approvals }) => approvals.length > 0)).approvals;
const decide = ({ id }, approved = true) => client.send({ type: 'decide', id, approved, reason: '' });
async function until(effect: string) {
  while (!effects().includes(effect)) await setTimeout(10);
}

/** The chat's rows and the latest run's, as a page that opens now has them. */
async function shown() {
  const fresh = await clientOf(inspector);
  const { runId } = await fresh.next('chat');
  const spans = fresh.updates.flatMap(({ span }) => (span?.runId === runId ? [[span.id, span]] : []));
  const { bars, outcome } = timelineOf(new Map(spans as any), Date.now());
  const entries = fresh.updates.flatMap(({ entry }) => entry ?? []);
  const calls = entries.filter(({ kind }) => kind === 'call').sort((a, b) => a.start - b.start);
  const label = (it) => `${it.name} ${it.outcome}`;
  const rows = bars.flatMap(({ span }) => (span.kind === 'tool' ? label(span) : []));
  const answer = entries.findLast(({ kind }) => kind === 'assistant')?.text;
  return { outcome, rows, calls, chat: calls.map(label), answer };
}

async function answerTo(text: string) {
  await say(text);
  await end();
  return (await shown()).answer;
}

describe('Stop', () => {
  test('ends a tool that ignores its signal, which is shown as running until then', async () => {
    writeFiles(project, { stubborn: '' });
    await call('drip', 'send_email');
    await until('drip');
    await client.send({ type: 'stop' });
    await setTimeout(300);
    expect(await shown()).toMatchObject({ outcome: 'running', chat: ['drip running', 'send_email skipped'] });
    expect((await end()).error.code).toBe('module_stuck');
    await setTimeout(50);
    const written = effects();
    await setTimeout(300);
    expect(effects()).toEqual(written);
    expect(await shown()).toMatchObject({ outcome: 'stopped', rows: ['drip stopped', 'send_email skipped'] });
    expect(await answerTo('Well?')).toMatch(/outcome is unknown.* \| .*did not run/);
  });

  test('leaves the process alone when such a tool ends in time, as does Cancel', async () => {
    await call({ name: 'drip', args: { amount: 5 } });
    await until('drip');
    await client.send({ type: 'stop' });
    expect([(await end()).error.code, effects().length]).toEqual(['aborted', 5]);
    expect(await shown()).toMatchObject({ outcome: 'stopped', rows: ['drip stopped'] });

    writeFiles(project, { effects: '' });
    await client.start('drip', { amount: 5 });
    await until('drip');
    await client.send({ type: 'cancel', tool: 'drip' });
    expect([(await client.result()).error.code, effects().length]).toEqual(['cancelled', 5]);
  });

  test.each([
    ['block', 'send_email'],
    ['block', 'peek'],
    ['slow_check', 'peek'],
  ])('while %s holds the process lets no %s start', async (first, second) => {
    await call(first, second);
    await until('block');
    expect((await shown()).chat[0]).toBe(`${first} running`);
    await client.send({ type: 'stop' });
    writeFiles(project, { go: '' });
    await end();
    expect([effects(), (await shown()).rows[1]]).toEqual([['block'], `${second} skipped`]);
  });
});

describe('the history', () => {
  test('is true after a crash', async () => {
    await call('refund', 'crash', 'send_email');
    await decide((await paused())[0]);
    await end();
    expect((await shown()).rows).toEqual(['refund ok', 'crash error', 'send_email skipped']);
    expect(await answerTo('Well?')).toMatch(/^Desk read: refund {} \| .*outcome is unknown.* \| .*did not run/);
  });

  test('leaves out a message that a guardrail blocked', async () => {
    await say('forbidden');
    expect((await end()).error.code).toBe('input_blocked');
    expect(await answerTo('hello')).toBe('Desk read: ');
  });

  test('keeps the agent in control, through a pause, and until a new chat', async () => {
    await call('transfer_to_billing');
    await client.next('chat', ({ inControl }) => inControl === 'Billing');
    await end();
    expect(await answerTo('hello')).toMatch(/^Billing read/);
    await call('refund');
    await decide((await paused())[0]);
    await end();
    expect(await answerTo('hello')).toMatch(/^Billing read.*refund {}/);
    await client.send({ type: 'new_chat' });
    expect(await answerTo('hello')).toBe('Desk read: ');
  });
});

describe('a decision', () => {
  test('waits for a broken module to be mended', async () => {
    await call('refund');
    const [refund] = await paused();
    writeFiles(project, { 'desk.js': `${source} (` });
    await client.phase('failed');
    await decide(refund);
    await client.phase('failed');
    writeFiles(project, { 'desk.js': source });
    expect([(await end()).error, effects()]).toEqual([undefined, ['refund']]);
  });

  test('may change the arguments, which are checked again', async () => {
    await call({ name: 'refund', args: { amount: 50 } });
    const [{ id }] = await paused();
    for (const args of ['{', '[]']) expect((await client.send({ type: 'edit', id, args })).status).toBe(400);
    await client.send({ type: 'edit', id, args: '{"amount":"lots"}' });
    const [again] = await paused();
    expect([again.problem, effects()]).toEqual([expect.stringContaining('amount'), []]);
    await client.send({ type: 'edit', id: again.id, args: '{"amount":5}' });
    await end();
    expect((await shown()).calls).toMatchObject([{ arguments: '{"amount":5}', text: 'refund {"amount":5}' }]);
  });

  test('gives an external call its result, in the chat and in a form', async () => {
    await call('locate');
    const [locate] = await paused();
    expect(await (await decide(locate)).text()).toBe('locate waits for a result.');
    await client.send({ type: 'answer', id: locate.id, result: '"Leipzig"' });
    await end();
    expect(await shown()).toMatchObject({ answer: 'Desk read: Leipzig', rows: ['locate ok'] });

    await client.start('locate');
    const { approval } = await client.next('call', (it) => it.approval);
    await client.send({ type: 'answer', id: approval.id, result: '[1]' });
    expect((await client.result()).text).toBe('[1]');
  });
});

describe('each call has one row, in order, with its outcome', () => {
  test('when one is refused and one is unknown', async () => {
    await call('nothing', 'refund', 'send_email', { name: 'refund', args: { amount: 2 } });
    const [first, second] = await paused();
    expect((await shown()).chat).toEqual(['nothing error', 'refund paused', 'send_email paused', 'refund paused']);
    await decide(first);
    await decide(second, false);
    await end();
    const rows = ['nothing error', 'refund ok', 'send_email ok', 'refund refused'];
    expect(await shown()).toMatchObject({ outcome: 'ok', rows, chat: rows });
  });

  test('when an approval is dropped', async () => {
    await call({ name: 'left', args: { input: callsOf('refund') } }, 'send_email');
    await paused();
    await client.send({ type: 'stop' });
    const rows = ['left stopped', 'refund skipped', 'send_email skipped'];
    expect(await shown()).toMatchObject({ outcome: 'stopped', rows, chat: expect.arrayContaining(rows) });
  });
});

test('a call that a tool makes is shown once, though the tool starts again after its approval', async () => {
  await call('checkout');
  await decide((await paused())[0]);
  await end();
  const calls = ['checkout ok', 'refund ok'];
  expect([await shown(), effects()]).toMatchObject([{ chat: calls, rows: ['checkout paused', ...calls] }, ['refund']]);
});
