// A server's CPU time for one MCP request: the official McpServer with zod, beside Toolwright serving the same tools
// with the schemas that signatures give ("typed"), and with those zod schemas.
// Run: npm run build && node bench/mcp.js [part of a way's name]
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CASES, cpuMicroseconds, createRegistry } from './mcp-server.js';

const SERVER = fileURLToPath(new URL('mcp-server.js', import.meta.url));
const ROUNDS = 5;
const WAYS = [
  { way: 'stdio, 2025-11-25', mode: 'legacy', scale: 5 },
  { way: 'HTTP, 2025-11-25', mode: 'legacy', http: true, scale: 0.5 },
  { way: 'HTTP, 2026-07-28', mode: { pin: '2026-07-28' }, http: true, scale: 0.5 },
];

async function start(kind, { mode, http }) {
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode } });
  const child = http && fork(SERVER, [kind, 'http']);
  const transport = child
    ? new StreamableHTTPClientTransport(new URL((await once(child, 'message'))[0]))
    : new StdioClientTransport({ command: process.execPath, args: [SERVER, kind, 'stdio'] });
  await client.connect(transport);
  return {
    send: ({ name, args }) => (name ? client.callTool({ name, arguments: args }) : client.listTools()),
    cpu: async () => Number((await client.callTool({ name: 'cpu', arguments: {} })).content[0].text),
    stop: () => client.close().then(() => child && child.kill()),
  };
}

/** The median for each server. They take turns, after two rounds that warm them up. */
async function measure(servers, request, count) {
  const samples = servers.map(() => []);
  for (let round = -2; round < ROUNDS; round++) {
    for (const [index, { send, cpu }] of servers.entries()) {
      const before = await cpu();
      for (let sent = 0; sent < count; sent++) await send(request);
      if (round >= 0) samples[index].push(((await cpu()) - before) / count);
    }
  }
  return samples.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
}

const rows = [];
const registry = createRegistry();
const direct = { send: ({ name, args }) => registry.call(name, args), cpu: cpuMicroseconds };
for (const request of CASES.filter(({ name }) => name)) {
  const [time] = await measure([direct], request, request.count * 10);
  rows.push({ way: 'registry.call', request: request.label, 'typed µs': Math.round(time) });
}

for (const setting of WAYS.filter(({ way }) => way.includes(process.argv[2] ?? ''))) {
  const servers = await Promise.all(['official', 'typed', 'zod'].map((kind) => start(kind, setting)));
  for (const request of CASES) {
    const [theirs, ...ours] = await Promise.all(servers.map(({ send }) => send(request)));
    assert.ok(!theirs.isError);
    for (const { content, structuredContent } of ours) {
      assert.deepEqual([content, structuredContent], [theirs.content, theirs.structuredContent]);
    }
    const [official, typed, zod] = await measure(servers, request, request.count * setting.scale);
    const ratio = (time) => Number((time / official).toFixed(2));
    rows.push({
      way: setting.way,
      request: request.label,
      'official µs': Math.round(official),
      'typed µs': Math.round(typed),
      'typed ×': ratio(typed),
      'zod ×': ratio(zod),
    });
  }
  await Promise.all(servers.map(({ stop }) => stop()));
}
console.table(rows);
