import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { POSTGRES, approveAll, openStore, outline, shop, temporaryFolder, uniqueName } from './fixtures/support.js';

const folder = temporaryFolder();
afterAll(folder.remove);

const nextMessage = (child: ChildProcess) =>
  new Promise<any>((resolve, reject) => {
    child.once('message', resolve).once('close', (code) => reject(new Error(`The worker ended with ${code}.`)));
  });

async function kill(child: ChildProcess) {
  child.kill('SIGKILL');
  await once(child, 'close');
}

describe('SqliteStore', () => suite(() => join(folder.path, `${uniqueName()}.db`)));
(POSTGRES ? describe : describe.skip)('PostgresStore', () => suite(() => POSTGRES!));

function suite(newLocation: () => string) {
  let location, table, conversation;
  const children: ChildProcess[] = [];
  beforeEach(() => {
    [location, table] = [newLocation(), uniqueName()];
    conversation = openStore(location, table).conversation('shared');
  });
  afterEach(async () => {
    for (const child of children.splice(0)) child.kill('SIGKILL');
    await conversation.store.close();
  });

  /** Starts the workers at the same moment, and gives the first thing that each reports. */
  async function race(task: string, ...names: string[]) {
    const start = (name) =>
      fork('src/stores/fixtures/worker.ts', [task, location, table, name], { execArgv: ['--import', 'tsx'] });
    children.push(...names.map(start));
    await Promise.all(children.map(nextMessage));
    for (const child of children) child.send('go');
    return Promise.all(children.map(nextMessage));
  }

  test('two processes set up one new database and lose no turn', async () => {
    await race('write', 'a', 'b');
    const lines = outline(await conversation.messages());
    const questions = lines.filter((_line, index) => index % 2 === 0);
    expect(lines).toEqual(questions.flatMap((question) => [question, `re: ${question}`]));
    for (const name of 'ab') {
      expect(questions.filter((line) => line.startsWith(name))).toEqual(
        Array.from({ length: 40 }, (_, turn) => `${name} ${turn}`),
      );
    }
  });

  test('of two processes that resume one pause, one runs the call', async () => {
    await shop().agent.run('use refund', { conversation });
    const reports = await race('resume', 'a', 'b');
    expect(reports.map(({ outcome }) => outcome).sort()).toEqual(['already_resumed', 'completed']);
    expect(reports.flatMap(({ ran }) => ran)).toEqual(['refund']);
    expect(outline(await conversation.messages())).toEqual(['use refund', 'calls refund', 'refunded', 'done']);
  });

  test('kill -9 while writing leaves whole turns, among them all that were reported', async () => {
    await race('flood', 'a');
    let reported = 0;
    await new Promise((enough) => children[0].on('message', (turn: number) => (reported = turn) >= 10 && enough(turn)));
    await kill(children[0]);
    const lines = outline(await conversation.messages()).map((line) => (line.length === 200_000 ? 'bulk' : line));
    const turns = Math.max(reported, Math.ceil(lines.length / 5));
    expect(lines).toEqual(Array(turns).fill(['bulk', 'use lookup', 'calls lookup', 'found', 'done']).flat());
    await expect(shop().agent.run('hello', { conversation })).resolves.toMatchObject({ output: 're: hello' });
  });

  test('kill -9 during a resumed call keeps the conversation, says the outcome is unknown, and never repeats it', async () => {
    const { agent, ran } = shop();
    const pause = await agent.run('use lookup refund', { conversation });
    expect(await race('hang', 'a')).toEqual(['refunding']);
    await kill(children[0]);
    await expect(agent.resume(pause.state, approveAll(pause), { conversation })).rejects.toMatchObject({
      code: 'already_resumed',
    });
    const { messages } = await agent.run('well?', { conversation });
    expect(outline(messages).slice(2)).toEqual([
      'found',
      expect.stringContaining('outcome is unknown'),
      'well?',
      're: well?',
    ]);
    expect(ran).toEqual(['lookup']);
  });
}
