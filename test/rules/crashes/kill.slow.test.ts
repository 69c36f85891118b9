import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectWholeHistory } from '../../../src/agent/fixtures/harness.js';
import { POSTGRES, temporaryFolder, uniqueName } from '../../../src/stores/fixtures/support.js';
import { approveAll, openStore, shopAgent } from './shop.js';

const folder = temporaryFolder();
afterAll(folder.remove);

const RUNS = [
  { run: 'a first run', input: 'look:x pay:w1 pay:w2, pay:w3', writes: ['w1', 'w2', 'w3'] },
  { run: 'a resumed run', input: 'pay:w1 refund:w2 pay:w3', writes: ['w1', 'w2', 'w3'], resumes: true },
  { run: 'a nested agent', input: 'clerk:pay:w1+pay:w2', writes: ['w1', 'w2'] },
  { run: 'a resumed nested agent', input: 'clerk:pay:w1+refund:w2', writes: ['w1', 'w2'], resumes: true },
];

function resultFor(write, messages) {
  const call = messages.flatMap(({ toolCalls = [] }) => toolCalls).find((it) => it.arguments.includes(write));
  return messages.find(({ callId }) => call && callId === call.id)?.content ?? 'nothing';
}

function suite(location) {
  const store = openStore(location);
  afterAll(() => store.close());

  test.each(RUNS)('kill -9 at each step of $run hides no write', async ({ input, writes, resumes }) => {
    const moments = [];
    for (let dieAt = 0, isKilled = true; isKilled; dieAt++) {
      const id = uniqueName();
      const [conversation, ledger] = [store.conversation(id), join(folder.path, id)];
      const written = () => readFileSync(ledger, 'utf8').split('\n').filter(Boolean);
      writeFileSync(ledger, '');
      const agent = shopAgent(ledger);
      await agent.run('Hello', { conversation });
      const pause = resumes && (await agent.run(input, { conversation }));

      const job = JSON.stringify({ location, id, ledger, input, pause, dieAt });
      const child = spawnSync(process.execPath, ['test/rules/crashes/doomed.js', job], { encoding: 'utf8' });
      isKilled = child.signal === 'SIGKILL';
      moments.push(child.stdout);
      if (!isKilled) expect([child.status, child.stderr, written()]).toEqual([0, '', writes]);

      // The user presses Approve again, and then asks.
      if (pause) {
        const again = await agent.resume(pause.state, approveAll(pause), { conversation }).catch((error) => error);
        expect(['completed', 'already_resumed']).toContain(again.status ?? again.code);
      }
      const { output, messages } = await agent.run('Well?', { conversation });
      expect(output).toBe('Done.');
      expectWholeHistory(messages);
      expect(await conversation.messages()).toEqual(messages);
      const questions = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
      expect(questions).toEqual(['Hello', ...(questions.length > 2 ? [input] : []), 'Well?']);

      expect(written()).toEqual(writes.slice(0, written().length));
      for (const write of writes) {
        const [result, receipt] = [resultFor(write, messages), `Wrote ${write}.`];
        const isTrue = written().includes(write)
          ? result.includes(receipt) || /outcome is unknown|may have taken effect/.test(result)
          : !result.includes(receipt);
        if (!isTrue) throw new Error(`Killed at moment ${dieAt}, ${child.stdout}. ${write} reads: ${result}`);
      }
    }
    const steps = ['read', 'replace', 'model request', 'write', ...(resumes ? [] : ['append'])];
    expect(moments).toEqual(expect.arrayContaining(steps.flatMap((step) => [`before ${step}`, `after ${step}`])));
  });
}

describe('on SQLite', () => suite(join(folder.path, 'conversations.db')));
if (POSTGRES) describe('on PostgreSQL', () => suite(POSTGRES));
