// Times a turn beside the AI SDK's own loop, on the same provider package and with replies made in process.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { Agent, createFunctionTool } from 'toolwright';
import { z } from 'zod';

const [TOOLS, TURNS, DELTAS, WARM_UP, ROUNDS] = [20, 10, 200, 30, 60];
const ANSWER = 'word '.repeat(DELTAS);

function claude(turn, isStream) {
  const isLast = turn === TURNS - 1;
  const usage = { input_tokens: 9, output_tokens: 3 };
  const stop_reason = isLast ? 'end_turn' : 'tool_use';
  const call = { type: 'tool_use', id: `t${turn}`, name: `tool_${turn}`, input: { id: 'A', count: 2 } };
  if (!isStream)
    return { type: 'message', content: [isLast ? { type: 'text', text: ANSWER } : call], stop_reason, usage };
  const delta = { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'word ' } };
  return [
    { type: 'message_start', message: { usage } },
    { type: 'content_block_start', index: 0, content_block: isLast ? { type: 'text', text: '' } : call },
    ...Array(isLast ? DELTAS : 0).fill(delta),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
}

function gemini(turn, isStream) {
  const reply = (part, finishReason) => ({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason }] });
  const call = { functionCall: { name: `tool_${turn}`, args: { id: 'A', count: 2 } }, thoughtSignature: 's' };
  if (turn < TURNS - 1) return isStream ? [reply(call, 'STOP')] : reply(call, 'STOP');
  if (!isStream) return reply({ text: ANSWER }, 'STOP');
  return [...Array(DELTAS - 1).fill(reply({ text: 'word ' })), reply({ text: 'word ' }, 'STOP')];
}

function canned(replyOf, isStream) {
  const encode = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  const bodies = Array.from({ length: TURNS }, (_, turn) =>
    (isStream ? encode : JSON.stringify)(replyOf(turn, isStream)),
  );
  let requests = 0;
  return { apiKey: 'none', baseURL: 'http://127.0.0.1', fetch: async () => new Response(bodies[requests++ % TURNS]) };
}

function runnersOn(model, isStream) {
  const names = Array.from({ length: TOOLS }, (_, index) => `tool_${index}`);
  const [description, execute] = ['Places an order.', () => 'Placed.'];
  const schema = z.object({ id: z.string(), count: z.number().min(1), note: z.string().optional() });
  const agent = new Agent({
    name: 'Orders',
    instructions: 'Help.',
    model,
    tools: names.map((name) => createFunctionTool(execute, { name, description, schema })),
  });
  const tools = Object.fromEntries(names.map((name) => [name, tool({ description, inputSchema: schema, execute })]));
  const options = { model, system: 'Help.', prompt: 'Go.', tools, stopWhen: stepCountIs(TURNS) };
  async function join(pieces, textOf) {
    let text = '';
    for await (const piece of pieces) text += textOf(piece);
    return text;
  }
  if (!isStream)
    return {
      toolwright: async () => (await agent.run('Go.')).output,
      ai: async () => (await generateText(options)).text,
    };
  return {
    toolwright: () => join(agent.stream('Go.'), (event) => (event.type === 'text' ? event.text : '')),
    ai: () => join(streamText(options).textStream, String),
  };
}

const MODELS = {
  claude: (isStream) => createAnthropic(canned(claude, isStream))('claude-sonnet-4-5'),
  gemini: (isStream) => createGoogleGenerativeAI(canned(gemini, isStream))('gemini-3-flash-preview'),
};

for (const [name, modelOf] of Object.entries(MODELS)) {
  for (const isStream of [false, true]) {
    const runners = Object.entries(runnersOn(modelOf(isStream), isStream)).map(([who, run]) => ({
      who,
      run,
      times: [],
    }));
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const { who, run, times } of runners) {
        const start = performance.now();
        if ((await run()) !== ANSWER) throw new Error(`${who} gave a wrong answer.`);
        if (round >= WARM_UP) times.push((performance.now() - start) / TURNS);
      }
    }
    const medians = runners.map(({ who, times }) => `${who} ${times.sort((a, b) => a - b)[ROUNDS / 2].toFixed(2)} ms`);
    console.log(`${name}, ${isStream ? 'streamed' : 'plain'}, per turn: ${medians.join(', ')}`);
  }
}
