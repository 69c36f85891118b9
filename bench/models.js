// CPU cost of openaiModel's own work, beside the openai client, on an in-process fetch. Run:
//   npm run bench:setup && node bench/models.js [openai-7]
import { openaiModel, renderTool } from 'toolwright';
import { startTestServer } from 'toolwright/testing';

const { OpenAI } = await import(process.argv[2] ?? 'openai');

const properties = Object.fromEntries(
  [...'abcdefghi'].map((key) => [key, { type: 'string', description: `Field ${key}` }]),
);
const inputSchema = { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
const args = Object.fromEntries(Object.keys(properties).map((key) => [key, 'some value']));
const call = { toolCalls: [{ name: 'tool_0', args }] };
const longCall = (count) => ({ toolCalls: [{ name: 'tool_0', args: { rows: Array(count).fill({ key: 'value' }) } }] });

const WORKLOADS = [
  { title: '10 tools, 3 turns', tools: 10, turns: 3, reply: call },
  { title: '10 tools, 50 turns', tools: 10, turns: 50, reply: call },
  { title: '128 tools, 5 turns', tools: 128, turns: 5, reply: call },
  { title: '1 MB results, 5 turns', turns: 5, reply: call, result: 'row\n'.repeat(250_000) },
  { title: '2,000 text deltas', stream: true, reply: 'word '.repeat(2000) },
  { title: '20,000 text deltas', stream: true, reply: 'word '.repeat(20_000) },
  { title: '100 kB of streamed arguments', stream: true, reply: longCall(6250) },
  { title: '1 MB of streamed arguments', stream: true, reply: longCall(62_500) },
];

/** A fetch that encodes the request as a socket would, and answers in network-sized pieces. */
async function cannedFetch(api, { reply, stream }) {
  const server = await startTestServer([reply]);
  const url = `${server.baseURL}/${api === 'chat' ? 'chat/completions' : 'responses'}`;
  const response = await fetch(url, { method: 'POST', body: JSON.stringify({ model: 'm', messages: [], stream }) });
  const bytes = await response.bytes();
  await server.close();
  const headers = { 'content-type': response.headers.get('content-type') };
  return async (_url, { body }) => {
    Buffer.from(body);
    const start = (controller) => {
      for (let at = 0; at < bytes.length; at += 16_384) controller.enqueue(bytes.subarray(at, at + 16_384));
      controller.close();
    };
    return new Response(new ReadableStream({ start }), { headers });
  };
}

function viaModel(options, api, tools, { turns = 1, stream, result = 'done' }) {
  const model = openaiModel('m', { ...options, api });
  return async () => {
    const messages = [{ role: 'user', content: 'Go' }];
    for (let turn = 0; turn < turns; turn++) {
      const { message } = await model.respond({
        messages,
        tools,
        settings: {},
        ...(stream && { onText() {}, onArguments() {}, onToolCall() {} }),
      });
      if (!stream)
        messages.push(message, { role: 'tool', callId: message.toolCalls[0].id, name: 'tool_0', content: result });
    }
  };
}

function viaClient(client, api, specs, { turns = 1, stream, result = 'done' }) {
  const tools = specs.map((tool) => renderTool(tool, api === 'chat' ? 'openai-chat' : 'openai'));
  return async () => {
    const history = [{ role: 'user', content: 'Go' }];
    for (let turn = 0; turn < turns; turn++) {
      const reply = await (api === 'chat'
        ? client.chat.completions.create({ model: 'm', messages: history, tools, stream })
        : client.responses.create({ model: 'm', input: history, tools, stream }));
      if (stream) for await (const event of reply) void event;
      else if (api === 'chat')
        history.push(reply.choices[0].message, { role: 'tool', tool_call_id: 'id', content: result });
      else history.push(...reply.output, { type: 'function_call_output', call_id: 'id', output: result });
    }
  };
}

/** The second of two half-second rounds, so that the first warms up. */
async function cpuMs(run) {
  let mean;
  for (let round = 0; round < 2; round++) {
    const start = process.cpuUsage();
    let [runs, spent] = [0, 0];
    while (spent < 500) {
      await run();
      const { user, system } = process.cpuUsage(start);
      [runs, spent] = [runs + 1, (user + system) / 1000];
    }
    mean = spent / runs;
  }
  return Number(mean.toPrecision(3));
}

const rows = [];
for (const api of ['chat', 'responses']) {
  for (const workload of WORKLOADS) {
    const options = { baseURL: 'http://127.0.0.1/v1', apiKey: 'none', fetch: await cannedFetch(api, workload) };
    const client = new OpenAI(options);
    const tools = Array.from({ length: workload.tools ?? 1 }, (_, i) => ({
      name: `tool_${i}`,
      description: 'Does it.',
      inputSchema,
    }));
    const ours = await cpuMs(viaModel(options, api, tools, workload));
    const supplied = await cpuMs(viaModel({ client }, api, tools, workload));
    const bare = await cpuMs(viaClient(client, api, tools, workload));
    rows.push({
      api,
      workload: workload.title,
      'openaiModel (ms)': ours,
      'with { client } (ms)': supplied,
      'client (ms)': bare,
      ratio: Number((bare / ours).toFixed(1)),
    });
  }
}
console.table(rows);
