// Drives the command line in a real terminal. It needs tmux.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { scratchProject } from '../generator/fixtures/scratch.js';
import { type TestServer, startTestServer } from '../testing/index.js';
import { CLI, SHOP, cleanEnv } from './fixtures/cli.js';

let cwd: string;
let server: TestServer;
const tmux = (...args: string[]) =>
  spawnSync('tmux', ['-u', '-f', '/dev/null', '-S', join(cwd, 'tmux'), ...args], {
    cwd,
    env: cleanEnv,
    encoding: 'utf8',
  }).stdout;
const press = (...keys: string[]) => tmux('send-keys', ...keys);
const ran = () => readFileSync(join(cwd, 'ran.log'), 'utf8');
const call = (name, args = {}) => ({ toolCalls: [{ name, args }] });

async function start(command: string, script = []) {
  cwd = scratchProject({ 'shop.js': SHOP, 'ran.log': '', 'cases.yaml': '- { question: Hi, calls: [] }\n'.repeat(4) });
  server = await startTestServer(script);
  const line = `OPENAI_BASE_URL=${server.baseURL} '${process.execPath}' '${CLI}' ${command}; echo "exit $?"; cat`;
  tmux('new-session', '-d', '-x', '120', '-y', '80', `trap : INT; ${line}`);
}

async function see(pattern: RegExp) {
  const screen = () => tmux('capture-pane', '-p').trimEnd();
  for (let tries = 0; tries < 600 && !pattern.test(screen()); tries++) await setTimeout(100);
  expect(screen()).toMatch(pattern);
}

(spawnSync('tmux', ['-V']).error ? describe.skip : describe)('in a terminal', () => {
  afterEach(async () => {
    tmux('kill-server');
    await server.close();
  });

  test('Ctrl-C cancels a reply, a tool and a question, and the chat goes on', async () => {
    const slow = { text: 'word '.repeat(2000), paceMs: 50 };
    await start('chat shop.js -m test', [
      slow,
      call('wait'),
      call('refund', { id: '1' }),
      call('refund', { id: '2' }),
      'All done.',
    ]);
    await see(/›$/);
    press('Talk', 'Enter');
    await see(/● word word/);
    press('C-c');
    await see(/word\nCancelled\.\s+›$/);

    press('Wait', 'Enter');
    await see(/▸ wait/);
    press('C-c');
    await see(/▸ wait[^]*Cancelled\.\s+›$/);

    press('Refund 1', 'Enter');
    await see(/Run it\?.*\]$/);
    press('C-c');
    await see(/Run it[^]*Cancelled\.\s+›$/);

    press('Refund 2', 'Enter');
    await see(/"id": "2"[^]*Run it\?.*\]$/);
    press('y', 'Enter');
    await see(/✓ refund Refunded\.\n● All done\.[^]*›$/);
    press('C-d');
    await see(/exit 0$/);
    expect(ran()).toBe('aborted\nrefund 2\n');
    expect(server.requests.at(-1).toolResults).toHaveLength(3);
  });

  test('a yes typed before the question does not answer it', async () => {
    await start(`call shop.js refund '{"id":"7"}'`);
    press('y', 'Enter');
    await see(/Run it\?.*\]$/);
    press('Enter');
    await see(/refused[^]*exit 3$/);
    expect(ran()).toBe('');
  });

  test('call asks on the terminal while its result is piped', async () => {
    await start(`call shop.js refund '{"id":"7"}' | tr a-z A-Z`);
    await see(/Run it\?.*\]$/);
    press('yes', 'Enter');
    await see(/REFUNDED\.\nexit 0$/);
  });

  test('eval shows its progress, and on Ctrl-C what it has', async () => {
    await start('eval shop.js cases.yaml -m test --concurrency 1', [
      'Hello',
      'Hello',
      { text: 'Late', delayMs: 600_000 },
    ]);
    await see(/█+░+ 2\/4/);
    press('C-c');
    await see(/Right tool +100% +2\/2[^]*exit 130$/);
  });
});
