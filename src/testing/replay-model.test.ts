import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { jest } from '@jest/globals';
import { Agent, createFunctionTool, openaiModel } from 'toolwright';
import { recordModel, replayModel, scriptedModel, startTestServer } from 'toolwright/testing';

const folder = mkdtempSync(join(tmpdir(), 'toolwright-replay-'));
const path = join(folder, 'new', 'order.json');
const RESULT = 'Order 7 shipped 2026-03-01T10:00:00Z in 2 boxes';
const QUESTION = 'Where is order 7?';

const agentWith = (model, find = () => RESULT, more = {}) =>
  new Agent({
    name: 'Support',
    instructions: 'Help.',
    model,
    tools: [createFunctionTool((input) => find(input), { name: 'find', description: 'Find.' })],
    ...more,
  });

beforeAll(async () => {
  const server = await startTestServer([
    { toolCalls: [{ name: 'find', args: { input: '7' }, id: '' }] },
    { text: 'It has shipped.', usage: { outputTokens: 4 } },
  ]);
  const model = recordModel(
    openaiModel('m', { baseURL: server.baseURL, api: 'responses', apiKey: 'sk-never-recorded' }),
  );
  await agentWith(model).run(QUESTION).finally(server.close);
  await model.save(path);
});
afterAll(() => rmSync(folder, { recursive: true }));

describe('a recording', () => {
  it('is versioned, holds no key, and stores each message once', () => {
    const text = readFileSync(path, 'utf8');
    expect(JSON.parse(text)).toMatchObject({
      version: 1,
      model: { name: 'm' },
      turns: [{ tools: ['find'] }, { continues: 0 }],
    });
    expect(text.split(QUESTION)).toHaveLength(2);
    expect(text).not.toContain('sk-never');
  });

  it('reads the same with a byte order mark and CRLF', () => {
    const saved = join(folder, 'windows.json');
    writeFileSync(saved, `\uFEFF${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
    expect(replayModel(pathToFileURL(saved)).remaining).toBe(2);
  });

  it.each([
    [join(folder, 'absent.json'), 'cannot be read: ENOENT'],
    [[], 'is not a recording'],
    [{ version: 2 }, 'has version 2'],
    [{ version: 1, model: {}, turns: [{}] }, 'malformed turns[0]'],
  ])('is refused when unusable (%#)', (source, words) => {
    expect(() => replayModel(source)).toThrow(
      expect.objectContaining({ code: 'invalid_recording', message: expect.stringContaining(words) }),
    );
  });
});

describe('replayModel', () => {
  it('streams the recorded side while the tools run, on any date', async () => {
    const find = jest.fn(() => RESULT.replace('2026-03-01T10:00:00Z', '2031-12-24T08:30:15.250Z'));
    const model = replayModel(path, { paceMs: 1 });
    const events = [];
    for await (const event of agentWith(model, find).stream(QUESTION)) events.push(event);
    expect(events.filter(({ type }) => type === 'text').map(({ text }) => text)).toEqual(['It', ' has', ' shipped.']);
    expect(events.at(-1).result).toMatchObject({ output: 'It has shipped.', usage: { outputTokens: 4 } });
    expect([find.mock.calls, model.remaining]).toEqual([[['7']], 0]);
    await expect(agentWith(model).run(QUESTION)).rejects.toThrow('request 3 comes after the end of the recording');
  });

  const broken = () => Promise.reject(new Error('Database is down'));
  it.each([
    [
      'question',
      (model) => agentWith(model).run('Where is order 8?'),
      /request 1 .*\n.*user message: Where is order 7\?\n.*order 8/,
    ],
    [
      'result',
      (model) => agentWith(model, () => 'Order 7 lost').run(QUESTION),
      /request 2 .*\n.*result of find: Order 7 shipped.*\n.*Order 7 lost/,
    ],
    ['outcome', (model) => agentWith(model, broken).run(QUESTION), /now +the failure of find: .*Database is down/],
    [
      'instructions',
      (model) => agentWith(model, undefined, { instructions: 'Refuse.' }).run(QUESTION),
      /instructions: Help\.\n.*Refuse/,
    ],
    ['tools', (model) => agentWith(model, undefined, { tools: [] }).run(QUESTION), /recorded +the tools: find/],
  ])('shows where a run with another %s strays', async (_what, run, message) => {
    await expect(run(replayModel(path))).rejects.toMatchObject({
      code: 'replay_mismatch',
      message: expect.stringMatching(message),
    });
  });

  it('can be told what varies, but still needs a call to succeed', async () => {
    const normalize = (text) => text.replace(/\d+ boxes/, '');
    expect(
      (await agentWith(replayModel(path, { normalize }), () => RESULT.replace('2 boxes', '3 boxes')).run(QUESTION))
        .output,
    ).toBe('It has shipped.');
    expect((await agentWith(replayModel(path, { match: 'calls' }), () => 'anything').run(QUESTION)).output).toBe(
      'It has shipped.',
    );
    await expect(agentWith(replayModel(path, { match: 'calls' }), broken).run(QUESTION)).rejects.toThrow(
      /failure of find: .*Database is down/,
    );
  });

  it('serves runs that were recorded side by side in any order', async () => {
    const model = recordModel(
      scriptedModel(({ messages }) =>
        messages.length === 1 ? { toolCalls: [{ name: 'find', args: { input: '7' } }] } : `For ${messages[0].content}`,
      ),
    );
    await Promise.all(['a', 'b'].map((input) => agentWith(model).run(input)));
    const replay = agentWith(replayModel(model.recording));
    expect([(await replay.run('b')).output, (await replay.run('a')).output]).toEqual(['For b', 'For a']);
  });
});

test.each([undefined, 'Help.'])("a toolset's guidance may change beside the instructions %j", async (instructions) => {
  const look = createFunctionTool((text) => text, { name: 'look', description: 'Look.' });
  const live = recordModel(scriptedModel(['Hello']));
  await new Agent({ name: 'A', instructions, model: live, tools: [look] }).run('Hi');
  const tools = [{ ...look, guidance: () => 'Look twice.' }];
  const replay = (given) => new Agent({ name: 'A', instructions: given, model: replayModel(live.recording), tools });
  expect((await replay(instructions).run('Hi')).output).toBe('Hello');
  await expect(replay('Hinder.').run('Hi')).rejects.toMatchObject({ code: 'replay_mismatch' });
});
