// The server's CPU time for streaming 2,000 deltas from a provider to a page, beside the AI SDK's. Run:
//   npm run bench:setup && node bench/web.js
// Both sides read the same canned Chat Completions stream through an in-process fetch. Over HTTP the page is another
// process, so its CPU time is not counted. "no framework" passes the provider's bytes on unread.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createOpenAI } from '@ai-sdk/openai';
import { convertToModelMessages, streamText } from 'ai';
import { Agent, MemoryStore, openaiModel } from 'toolwright';
import { chatHandler } from 'toolwright/web';

const DELTAS = 2000;
const [WARM_UPS, ROUNDS] = [5, 15];
const SSE = { 'content-type': 'text/event-stream' };

function chunk(delta, reason = null) {
  const choices = [{ index: 0, delta, finish_reason: reason }];
  return `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', created: 1, model: 'm', choices })}\n\n`;
}

const frames = [...Array(DELTAS).fill(chunk({ content: 'word ' })), chunk({}, 'stop'), 'data: [DONE]\n\n'];
const ARRIVALS = { 'at once': [Buffer.from(frames.join(''))], 'one at a time': frames.map((one) => Buffer.from(one)) };

/** Each piece arrives in a turn of the event loop of its own, as from a socket. */
function providerOf(pieces) {
  const fetch = async () => {
    let at = 0;
    const pull = (stream) =>
      nextTurn().then(() => (at < pieces.length ? stream.enqueue(pieces[at++]) : stream.close()));
    return new Response(new ReadableStream({ pull }), { headers: SSE });
  };
  return { fetch, apiKey: 'none', baseURL: 'http://127.0.0.1/v1' };
}

function toolwright(provider, protocol) {
  const agent = new Agent({ name: 'Bench', model: openaiModel('m', { ...provider, api: 'chat' }) });
  const web = chatHandler(agent, { store: new MemoryStore(), caller: () => ({ id: 'ada' }), protocol });
  return { web, node: web };
}

const SIDES = {
  'AI SDK'(provider) {
    const model = createOpenAI(provider).chat('m');
    const run = async ({ messages }) => streamText({ model, messages: await convertToModelMessages(messages) });
    return {
      web: async (request) => (await run(await request.json())).toUIMessageStreamResponse(),
      node: async (request, response) => (await run(await json(request))).pipeUIMessageStreamToResponse(response),
    };
  },
  Toolwright: (provider) => toolwright(provider, 'ai-sdk'),
  'Toolwright, AG-UI': (provider) => toolwright(provider, 'ag-ui'),
  'no framework': ({ fetch }) => ({
    web: fetch,
    async node(_request, response) {
      for await (const bytes of (await fetch()).body) response.write(bytes);
      response.end();
    },
  }),
};

/** A first question in a new chat, in a body that both protocols read. Every delta must come back. */
async function ask(send, url) {
  const id = crypto.randomUUID();
  const messages = [{ id: 'q', role: 'user', content: 'Go', parts: [{ type: 'text', text: 'Go' }] }];
  const body = JSON.stringify({ id, threadId: id, messages });
  const response = await send(
    new Request(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body }),
  );
  const count = (await response.text()).split('word ').length - 1;
  if (count !== DELTAS) throw new Error(`${count} of ${DELTAS} deltas arrived, with status ${response.status}.`);
}

/** The sides take turns, so that a busy machine slows them alike. */
async function medians(sides, serve) {
  const times = sides.map(() => []);
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    for (const [index, side] of sides.entries()) {
      const start = process.cpuUsage();
      await serve(side);
      const { user, system } = process.cpuUsage(start);
      if (round >= 0) times[index].push((user + system) / 1000);
    }
  }
  return times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]);
}

async function compare() {
  let listener;
  const server = createServer((request, response) => listener(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const page = fork(process.argv[1]).on('exit', (code) => code && process.exit(code));
  const transports = {
    Response: ({ web }) => ask(web, 'http://127.0.0.1/chat'),
    HTTP({ node }) {
      listener = node;
      page.send(`http://127.0.0.1:${server.address().port}/chat`);
      return once(page, 'message');
    },
  };
  const table = {};
  for (const [transport, serve] of Object.entries(transports)) {
    for (const [arrival, pieces] of Object.entries(ARRIVALS)) {
      const times = await medians(
        Object.values(SIDES).map((side) => side(providerOf(pieces))),
        serve,
      );
      const cells = Object.keys(SIDES).map((name, index) => [`${name} (ms)`, +times[index].toFixed(1)]);
      table[`${transport}, ${arrival}`] = { ...Object.fromEntries(cells), share: +(times[1] / times[0]).toFixed(2) };
    }
  }
  console.table(table);
  page.disconnect();
  server.close();
}

if (process.send) process.on('message', (url) => ask(fetch, url).then(() => process.send('done')));
else await compare();
