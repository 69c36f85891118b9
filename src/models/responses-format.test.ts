import { Agent, codeInterpreterTool, file, fileSearchTool, hostedMcpTool, hostedTool, webSearchTool } from 'toolwright';
import { MODES, ask, listen, lookup, output, resultsFor, roundTrip, said, serve, user } from './fixtures/loopback.js';

const reasoning = (id, encrypted_content = `secret-${id}`) => ({
  type: 'reasoning',
  id,
  summary: [],
  encrypted_content,
});
const call = (n, more = {}) => ({
  type: 'function_call',
  id: `fc_${n}`,
  call_id: `c${n}`,
  name: 'lookup',
  arguments: '{"id":"a"}',
  status: 'completed',
  ...more,
});
const search = { type: 'web_search_call', id: 'ws_1', status: 'completed', action: { type: 'search', query: 'q' } };
const wiki = (more = {}) => hostedMcpTool({ serverLabel: 'wiki', serverUrl: 'https://example.com/mcp', ...more });

describe.each(MODES.filter(({ api }) => api === 'responses'))('$mode', ({ mode, send }) => {
  /** The items that go back for a reply, once it has been stored and passed through `edit`. */
  async function replayed(items, edit = (message) => message) {
    const server = await serve([output(items, mode), 'ok']);
    const message = edit(roundTrip((await send(server.openai())).message));
    await send(server.openai(), { messages: [user('Hi'), message, ...resultsFor({ toolCalls: [], ...message })] });
    return server
      .bodies()[1]
      .input.slice(1)
      .filter((item) => item.type !== 'function_call_output');
  }

  it('replays every item in order, with phases and unknown fields, under the ids the runner chose', async () => {
    const items = [
      reasoning('rs_1'),
      search,
      said('Checking', { phase: 'commentary' }),
      reasoning('rs_2'),
      call(1, { novel: [1] }),
      call(2, { call_id: 'c1' }),
    ];
    const sent = await replayed(items, (message) => {
      expect(JSON.stringify([message.provider, message.toolCalls.map((each) => each.provider)])).not.toContain('"c1"');
      message.toolCalls[1].id = 'fresh';
      return message;
    });
    expect(sent).toEqual([...items.slice(0, -1), call(2, { call_id: 'fresh' })]);
  });

  it('leaves out reasoning that has no content, with the ids that depend on it', async () => {
    const sent = await replayed([reasoning('rs_1', null), said('Checking', { phase: 'commentary' }), call(1)]);
    expect(sent).toEqual([{ role: 'assistant', content: 'Checking', phase: 'commentary' }, call(1, { id: undefined })]);
  });

  it('leaves out reasoning that nothing follows', async () => {
    expect(await replayed([said('Well'), reasoning('rs_1')])).toEqual([said('Well')]);
  });

  it('never replays reasoning without the call that followed it', async () => {
    const sent = await replayed([said('Well'), reasoning('rs_1'), call(1)], ({ toolCalls, ...message }) => message);
    expect(sent).toEqual([{ role: 'assistant', content: 'Well' }]);
  });

  it('places citations in the joined text of several messages', async () => {
    const annotations = [
      { type: 'url_citation', url: 'https://example.com', title: 'Example', start_index: 3, end_index: 8 },
      { type: 'file_citation', file_id: 'file-1', filename: 'a.pdf', index: 8 },
    ];
    const server = await serve([output([said('Searching.'), search, said('It rains', {}, annotations)], mode)]);
    const { message, texts = [message.content] } = await send(server.openai());
    expect([message.content, texts.join('')]).toEqual(['Searching.\n\nIt rains', 'Searching.\n\nIt rains']);
    expect(message.citations).toEqual([
      { url: 'https://example.com', title: 'Example', start: 15, end: 20 },
      { fileId: 'file-1', title: 'a.pdf', start: 20, end: 20 },
    ]);
  });

  it('keeps commentary out of a structured answer, and merges extra settings with the format', async () => {
    const server = await serve([output([said('Thinking aloud'), said('{"id":"a"}')], mode)]);
    const { message } = await send(server.openai(), {
      outputSchema: lookup.inputSchema,
      settings: { extra: { text: { verbosity: 'low' } } },
    });
    expect(message.content).toBe('{"id":"a"}');
    expect(server.bodies()[0].text).toMatchObject({ verbosity: 'low', format: { type: 'json_schema' } });
  });

  it.each([
    ['failed', { error: { code: 'server_error', message: 'Boom' } }, 'model_server_error'],
    ['failed', { error: { code: 'invalid_prompt', message: 'Boom' } }, 'model_request_refused'],
    ['cancelled', {}, 'model_reply_cut'],
  ])('rejects a response that is %s', async (status, more, code) => {
    const server = await serve([output([said('Half')], mode, { status, ...more })]);
    await expect(send(server.openai({ maxRetries: 0 }))).rejects.toMatchObject({ code });
  });

  it('does not announce a call that was cut off', async () => {
    const items = [call(1), call(2, { arguments: '{"id":"', status: 'incomplete' })];
    const server = await serve([
      output(items, mode, { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }),
    ]);
    const { finishReason, announced } = await send(server.openai());
    expect(finishReason).toBe('length');
    if (announced) expect(announced).toMatchObject([{ id: 'c1' }]);
  });
});

describe('streams', () => {
  const done = (item, output_index) => ({ type: 'response.output_item.done', output_index, item });
  const completed = (items) => ({ type: 'response.completed', response: { output: items } });

  it("keep reasoning from the item's own last event, and calls in order", async () => {
    const events = [
      done(reasoning('rs_1', 'whole'), 0),
      done(call(2), 2),
      done(call(1), 1),
      completed([reasoning('rs_1', 'who'), call(1), call(2)]),
    ];
    const { message, announced } = await listen((await serve([{ events }])).openai());
    expect(JSON.stringify(message.provider)).toContain('"whole"');
    expect([announced, message.toolCalls]).toMatchObject([
      [{ id: 'c1' }, { id: 'c2' }],
      [{ id: 'c1' }, { id: 'c2' }],
    ]);
  });

  it.each([[[completed([said('Hi')])]], [[done(said('Hi'), 0), completed([])]]])(
    'need only one copy of the output',
    async (events) => {
      expect(await listen((await serve([{ events }])).openai())).toMatchObject({
        texts: ['Hi'],
        message: { content: 'Hi' },
      });
    },
  );
});

describe('hosted tools', () => {
  it('reach the request through an agent', async () => {
    const server = await serve(['ok']);
    const tools = [
      webSearchTool({ allowedDomains: ['example.com'], searchContextSize: 'low', userLocation: { country: 'GB' } }),
      fileSearchTool({ vectorStoreIds: ['vs_1'], maxResults: 3 }),
      codeInterpreterTool(),
      wiki({ allowedTools: ['read'], requireApproval: { never: ['read'] } }),
      hostedTool({ type: 'image_generation' }),
    ];
    await new Agent({ name: 'Host', model: server.openai(), tools }).run('Go');
    expect(server.bodies()[0].tools).toEqual([
      {
        type: 'web_search',
        filters: { allowed_domains: ['example.com'] },
        search_context_size: 'low',
        user_location: { type: 'approximate', country: 'GB' },
      },
      { type: 'file_search', vector_store_ids: ['vs_1'], max_num_results: 3 },
      { type: 'code_interpreter', container: { type: 'auto' } },
      {
        type: 'mcp',
        server_label: 'wiki',
        server_url: 'https://example.com/mcp',
        allowed_tools: ['read'],
        require_approval: { never: { tool_names: ['read'] } },
      },
      { type: 'image_generation' },
    ]);
  });

  it.each([
    () => hostedTool({ type: 'computer' }),
    () => hostedTool({ type: 'shell' }),
    () => hostedTool({ type: 'tool_search', execution: 'client' }),
    () => fileSearchTool(),
  ])('are refused when they could not work (%#)', (make) =>
    expect(make).toThrow(expect.objectContaining({ code: 'invalid_hosted_tool' })),
  );

  it('that may write are not sent again after a lost reply, only after a rate limit', async () => {
    const server = await serve([
      { status: 429, headers: { 'retry-after-ms': '0' } },
      { text: 'Edited', fault: 'reset' },
      'again',
    ]);
    await expect(ask(server.openai(), { hostedTools: [wiki({ requireApproval: 'never' })] })).rejects.toMatchObject({
      code: 'model_reply_cut',
    });
    expect(server.requests).toHaveLength(2);
  });
});

it('sends a linked file by its URL', async () => {
  const server = await serve(['ok']);
  await ask(server.openai(), { messages: [user([file('a.pdf', new URL('https://example.com/a.pdf'))])] });
  expect(server.bodies()[0].input).toEqual([user([{ type: 'input_file', file_url: 'https://example.com/a.pdf' }])]);
});
