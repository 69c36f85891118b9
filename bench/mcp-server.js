// The servers that mcp.js times: node bench/mcp-server.js typed|zod|official stdio|http
import { once } from 'node:events';
import { createServer } from 'node:http';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import { serveStdio as serveOfficialStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { ToolRegistry, createFunctionTool } from '../dist/esm/index.js';
import { serveHttp, serveStdio } from '../dist/esm/mcp.js';

export function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

const order = z.object({
  id: z.int(),
  customer: z.string().min(1).max(40),
  status: z.enum(['open', 'closed']),
  tags: z.array(z.string()),
  address: z.object({ city: z.string(), zip: z.string().regex(/^\d{5}$/) }),
});
const batch = z.object({ orders: z.array(order) });
const orders = Array.from({ length: 200 }, (_, id) => ({
  id,
  customer: `Customer ${id}`,
  status: 'open',
  tags: ['gift', 'express'],
  address: { city: 'Lyon', zip: '69001' },
}));

const TOOLS = [
  { name: 'add', schema: z.object({ a: z.number(), b: z.number() }), run: ({ a, b }) => a + b },
  { name: 'save', schema: order, outputSchema: order, run: async (saved) => saved },
  { name: 'saveAll', schema: batch, outputSchema: batch, run: async (saved) => saved },
  { name: 'cpu', schema: z.object({}), run: cpuMicroseconds },
];

export const CASES = [
  { label: 'two numbers', name: 'add', args: { a: 1, b: 2 }, count: 200 },
  { label: 'one order, in and out', name: 'save', args: orders[0], count: 200 },
  { label: '200 orders, in and out', name: 'saveAll', args: { orders }, count: 30 },
  { label: 'list 4 tools', count: 20 },
];

const zodTool = ({ run, ...options }) => createFunctionTool(run, { description: 'A tool.', ...options });

/** A copy, since zod hides its validator in the JSON Schema that it makes, and a signature has none. */
const jsonSchemaOf = (schema) => structuredClone(z.toJSONSchema(schema));

/** What a method's signature gives: JSON Schemas, of which the return type's only describes. */
const typedTool = ({ schema, outputSchema, ...rest }) => ({
  ...zodTool({ ...rest, schema: jsonSchemaOf(schema) }),
  outputSchema: outputSchema && jsonSchemaOf(outputSchema),
});

export const createRegistry = (toTool = typedTool) => new ToolRegistry(TOOLS.map(toTool));

function createOfficialServer() {
  const server = new McpServer({ name: 'official', version: '1' });
  for (const { name, schema, outputSchema, run } of TOOLS) {
    server.registerTool(name, { description: 'A tool.', inputSchema: schema, outputSchema }, async (args) => {
      const value = await run(args);
      return {
        content: [{ type: 'text', text: JSON.stringify(value) }],
        ...(outputSchema && { structuredContent: value }),
      };
    });
  }
  return server;
}

async function serveOfficialHttp() {
  const handle = toNodeHandler(createMcpHandler(createOfficialServer));
  const checks = [localhostHostValidation(), localhostOriginValidation()];
  const server = createServer((request, response) => {
    if (checks.every((check) => check(request, response))) void handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/mcp` };
}

const STARTS = {
  'typed stdio': () => serveStdio(createRegistry()),
  'typed http': () => serveHttp(createRegistry()),
  'zod stdio': () => serveStdio(createRegistry(zodTool)),
  'zod http': () => serveHttp(createRegistry(zodTool)),
  'official stdio': () => serveOfficialStdio(createOfficialServer),
  'official http': serveOfficialHttp,
};

const serving = await STARTS[process.argv.slice(2).join(' ')]?.();
if (serving?.url) process.on('disconnect', process.exit).send(serving.url);
