import { InMemoryTransport } from '@modelcontextprotocol/server';
import { registerSecret } from 'toolwright';
import { serveHttp, serveTransport } from 'toolwright/mcp';
import { CLIENTS, afterTest, connect, until } from './fixtures/clients.js';
import { SECRET, define, sampleTools } from './fixtures/tools.js';

registerSecret(SECRET);

async function start(kind, over, serverOptions = {}, clientOptions = {}) {
  const { tools: registry, events } = sampleTools();
  const [near, far] = InMemoryTransport.createLinkedPair();
  const serving: any = await (over === 'HTTP'
    ? serveHttp(registry, serverOptions)
    : serveTransport(registry, far, serverOptions));
  afterTest(() => serving.close());
  const connection = await connect(kind, serving.url ?? near, clientOptions);
  afterTest(() => connection.client.close());
  return { ...connection, registry, events, serving };
}

describe.each(CLIENTS.flatMap((kind) => ['HTTP', 'a connection'].map((over) => [kind, over])))(
  'the %s client over %s',
  (kind, over) => {
    test('lists the enabled tools with their schemas and annotations', async () => {
      const { tools } = await start(kind, over);
      expect(tools[0]).toMatchObject({
        name: 'add',
        description: 'The add tool.',
        inputSchema: { type: 'object', required: ['a'] },
        outputSchema: { type: 'object', properties: { total: { type: 'number' } } },
        annotations: { readOnlyHint: true, idempotentHint: true },
      });
      expect(tools.find(({ name }) => name === 'refund').annotations).toBeUndefined();
      expect(tools.map(({ name }) => name)).not.toContain('admin');
    });

    test('normalises and validates arguments', async () => {
      const { call } = await start(kind, over);
      expect(await call('add', { a: '2', b: null })).toMatchObject({
        content: [{ type: 'text', text: '{"total":3}' }],
        structuredContent: { total: 3 },
      });
      const invalid = await call('add', { a: 'two' });
      expect(invalid.isError).toBe(true);
      expect(invalid.content[0].text).toMatch(/a.*must be a number/);
    });

    test('gives structured content that the client accepts, whatever the result', async () => {
      const { call } = await start(kind, over);
      const structured = async (name, args?) => {
        const { isError, structuredContent } = await call(name, args);
        expect(isError).toBeFalsy();
        return structuredContent;
      };
      expect(await structured('rows', { count: 2 })).toEqual({ result: [{ id: 0 }, { id: 1 }] });
      expect(await structured('notes', { secret: false })).toEqual({ note: 'n'.repeat(3000), key: '' });
      expect(await structured('notes', { secret: true })).toMatchObject({ key: '[redacted]' });
      expect(await structured('pair')).toEqual({ pair: ['a', 1] });
      expect(await structured('liar')).toEqual({ _text: '{"total":"many"}' });
      expect(await structured('account')).toEqual({ name: 'Ada', note: 'key [redacted]' });
      expect(await structured('rows', { count: 5000 })).toEqual({ _text: expect.stringMatching(/^.{200}\n\[Cut off/) });
    });

    test('sends attachments as content', async () => {
      const { call } = await start(kind, over);
      expect((await call('chart')).content.slice(1)).toEqual([
        { type: 'image', mimeType: 'image/png', data: btoa('png') },
        {
          type: 'resource',
          resource: { uri: 'attachment:///a%20b.pdf', mimeType: 'application/pdf', blob: btoa('pdf') },
        },
      ]);
    });

    test('masks errors over HTTP only, and gives the application the originals', async () => {
      const seen = [];
      const { call, text } = await start(kind, over, { onError: (error, name) => seen.push([name, error.message]) });
      const masked = (message) => (over === 'HTTP' ? 'The tool failed with an internal error.' : message);
      expect(await text('refuse')).toBe('Error: No such order.');
      expect(await text('crash')).toBe(`Error: ${masked('table users is locked')}`);
      const fatal = await call('fatal').catch((error) => error);
      expect([fatal.code, fatal.data]).toEqual([-32603, undefined]);
      expect(fatal.message).toContain(masked('disk is full'));
      expect(seen).toEqual([
        ['refuse', 'No such order.'],
        ['crash', 'table users is locked'],
        ['fatal', 'disk is full'],
      ]);
    });

    test('answers an unknown tool and a disabled one with the same protocol error', async () => {
      const { call } = await start(kind, over);
      for (const name of ['absent', 'admin']) {
        await expect(call(name)).rejects.toMatchObject({
          code: -32602,
          message: expect.stringMatching(/no tool named/),
        });
      }
    });

    test('reports progress', async () => {
      const { call } = await start(kind, over);
      const reports = [];
      await call('steps', {}, { onprogress: (report) => reports.push(report) });
      expect(reports).toMatchObject([
        { progress: 1, message: 'one' },
        { progress: 2, message: 'two [redacted]' },
      ]);
    });

    test('aborts a cancelled call, and goes on serving', async () => {
      const { call, text, events } = await start(kind, over);
      const controller = new AbortController();
      await expect(
        call('hang', {}, { signal: controller.signal, onprogress: () => controller.abort() }),
      ).rejects.toThrow();
      await until(() => events.includes('aborted'));
      expect(await text('whoami')).toBe('nobody');
    });

    test('aborts calls in progress when it closes', async () => {
      const { call, events, serving } = await start(kind, over);
      await new Promise((onprogress) => call('hang', {}, { onprogress }).catch(() => undefined));
      await serving.close();
      await serving.closed;
      expect(events).toEqual(['aborted']);
    });

    test('does not run a tool that nobody can approve', async () => {
      const { call, events } = await start(kind, over, { approve: 'client' });
      expect(await call('refund', { amount: 5 })).toMatchObject({
        isError: true,
        content: [{ text: expect.stringMatching(/needs a person's approval/) }],
      });
      expect(events).toEqual([]);
    });

    test('asks the approve callback', async () => {
      const { text, events } = await start(kind, over, { approve: (pending) => pending.arguments.amount < 10 });
      expect(await text('refund', { amount: 50 })).toMatch(/refused/);
      expect(await text('refund', { amount: 5 })).toBe('Refunded 5.');
      expect(events).toEqual(['refund 5']);
    });

    if (over === 'HTTP') {
      test('does not let a caller approve its own call by default', async () => {
        const { text, events } = await start(
          kind,
          over,
          {},
          { elicit: () => ({ action: 'accept', content: { approve: true } }) },
        );
        expect(await text('refund', { amount: 5 })).toMatch(/needs a person's approval/);
        expect(events).toEqual([]);
      });
    }

    if (over !== 'HTTP' || kind.endsWith('2026-07-28')) {
      test("asks the client's user, and runs only on a clear yes", async () => {
        const answers = [
          { action: 'decline' },
          { action: 'cancel' },
          { action: 'accept', content: { approve: false } },
          { action: 'accept', content: { approve: true } },
        ];
        const asked = [];
        const elicit = ({ message }) => answers[asked.push(message) - 1];
        const { text, events } = await start(kind, over, over === 'HTTP' ? { approve: 'client' } : {}, { elicit });
        for (let turn = 0; turn < 3; turn++) expect(await text('refund', { amount: '5' })).toMatch(/refused/);
        expect(events).toEqual([]);
        expect(await text('refund', { amount: '5' })).toBe('Refunded 5.');
        expect(events).toEqual(['refund 5']);
        expect(asked[0]).toBe('Run refund with these arguments?\n{\n  "amount": 5\n}');
      });

      test('announces a changed list', async () => {
        const { client, registry } = await start(kind, over);
        const heard = [];
        client.fallbackNotificationHandler = async ({ method }) => heard.push(method);
        if (kind.endsWith('2026-07-28')) await client.listen({ toolsListChanged: true });
        registry.replace([define('fresh', () => 'New.')]);
        await until(() => heard.includes('notifications/tools/list_changed'));
        expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['fresh']);
      });
    }
  },
);
