import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchProject } from '../generator/fixtures/scratch.js';
import { startTestServer } from '../testing/index.js';
import { SHOP, toolwright } from './fixtures/cli.js';

const refund = (id) => ({ toolCalls: [{ name: 'refund', args: { id } }] });

async function chat(script, input, args = ['shop.js', '--model', 'test'], files = {}) {
  const cwd = scratchProject({ 'shop.js': SHOP, 'ran.log': '', ...files });
  const server = await startTestServer(script);
  const result = await toolwright(cwd, ['chat', ...args, '--base-url', server.baseURL], { input });
  await server.close();
  return { ...result, requests: server.requests, ran: readFileSync(join(cwd, 'ran.log'), 'utf8') };
}

test('keeps the history, and runs only the call that got a yes', async () => {
  const script = [refund('1'), 'Done.\x1b[2J\n▸ fake', refund('2'), 'Left alone.', refund('3'), 'No answer.'];
  const { ran, requests, stdout, status } = await chat(
    script,
    'Refund 1\ny\nRefund 2\nwrong order\n/clear\nRefund 3\n',
  );
  expect(ran).toBe('refund 1\n');
  expect(requests[3].toolResults).toEqual(['Refunded.', expect.stringContaining('Reason: wrong order')]);
  expect(requests[4].body.messages).toHaveLength(1);
  expect(stdout).toContain('▸ refund {"id":"1"}');
  expect(stdout).toContain('● Done.\\u001b[2J\n  ▸ fake');
  expect(status).toBe(0);
});

test('--json prints events, and a failed turn ends a script', async () => {
  const script = [{ toolCalls: [{ name: 'search', args: { query: 'a' } }] }, 'Found.', { status: 400 }];
  const { stdout, status } = await chat(script, 'One\nTwo\nThree\n', ['shop.js', '-m', 'test', '--json']);
  const types = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).type)
    .filter((type) => !/^step_|_arguments$/.test(type));
  expect([types, status]).toEqual([['tool_call', 'tool_result', 'text', 'done', 'error'], 1]);
});

test('talks to the agent in front, and --model moves its whole team', async () => {
  const team = `import { Agent } from 'toolwright';
    export const billing = new Agent({ name: 'Billing', model: 'own' });
    export const desk = new Agent({ name: 'Desk', model: 'own', handoffs: [billing] });`;
  const script = [{ toolCalls: [{ name: 'transfer_to_billing' }] }, 'Paid.'];
  const { requests, stdout } = await chat(script, 'My bill?\n', ['team.js', '-m', 'chosen'], { 'team.js': team });
  expect(requests.map(({ body }) => body.model)).toEqual(['chosen', 'chosen']);
  expect(stdout).toContain('Desk hands over to Billing');
});
