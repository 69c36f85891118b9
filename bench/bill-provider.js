// A Responses API with a prefix cache, and a model that never errs: it calls the right tool as soon as it is shown it.
import { encode } from 'gpt-tokenizer';

const CACHED_PRICE = 0.1;
const ANSWER = 'Here is what I found: twenty rows, of which the first is the closest to what you asked for.';

const definitionOf = ({ name, description, parameters }) => JSON.stringify({ name, description, parameters });

function textOf(item) {
  if (item.tools)
    return item.tools
      .flatMap((tool) => tool.tools ?? tool)
      .map(definitionOf)
      .join('\n');
  if (item.type === 'tool_search_call') return JSON.stringify(item.arguments);
  if (item.type === 'function_call') return `${item.name} ${item.arguments}`;
  const content = item.output ?? item.content;
  return `${item.role ?? 'tool'}: ${typeof content === 'string' ? content : content.map(({ text }) => text).join('')}`;
}

/** Of a deferred tool, OpenAI's model sees the name and description, or only those of its namespace. */
const listedText = (tool) =>
  definitionOf(
    tool.defer_loading || tool.type === 'namespace' ? { name: tool.name, description: tool.description } : tool,
  );

export class Provider {
  requests = 0;
  sent = 0;
  cached = 0;
  /** The requests that did not start with the whole of the one before. */
  rewrites = 0;
  #last = [];
  #question;
  #hasSearched;
  #hasCalled;

  get bill() {
    return Math.round(this.sent - this.cached * (1 - CACHED_PRICE));
  }

  expect(question) {
    [this.#question, this.#hasSearched, this.#hasCalled] = [question, false, false];
  }

  fetch = async (_url, init) => {
    const { tools = [], instructions = '', input, model } = JSON.parse(init.body);
    const parts = [...tools.map(listedText), instructions, ...input.map(textOf)];
    const tokens = parts.flatMap((part) => encode(part));
    let shared = 0;
    while (shared < tokens.length && tokens[shared] === this.#last[shared]) shared++;
    if (shared < this.#last.length) this.rewrites++;
    // Only the latest prompt is held, and nothing of a prefix under 1,024 tokens.
    this.cached += shared < 1024 ? 0 : shared;
    this.sent += tokens.length;
    this.#last = tokens;
    const id = ++this.requests;
    const output = this.#reply(tools, input, id).map((item, i) => ({
      id: `i_${id}_${i}`,
      status: 'completed',
      ...item,
    }));
    const usage = { input_tokens: tokens.length, output_tokens: 0, total_tokens: tokens.length };
    return Response.json({
      id: `resp_${id}`,
      object: 'response',
      created_at: 0,
      model,
      status: 'completed',
      output,
      usage,
    });
  };

  #reply(tools, input, id) {
    const { name, args } = this.#question;
    const call = (name, args) => ({
      type: 'function_call',
      call_id: `call_${id}`,
      name,
      arguments: JSON.stringify(args),
    });
    const has = (wanted) => tools.some((tool) => tool.name === wanted && !tool.defer_loading);
    if (this.#hasCalled)
      return [
        { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: ANSWER, annotations: [] }] },
      ];

    const isShown = has(name) || input.some((item) => textOf(item).includes(`{"name":"${name}","description"`));
    const query = name.replace(/[-_]/g, ' ');
    const finder = ['find_tools', 'search', 'call_tool'].find(has);
    if (!isShown && finder && !this.#hasSearched) {
      this.#hasSearched = true;
      return [call(finder, finder === 'call_tool' ? { name: 'find_tools', arguments: { query } } : { query })];
    }
    this.#hasCalled = true;
    if (has('call_tool')) return [call('call_tool', { name, arguments: args })];
    const space = tools.find((tool) => tool.tools?.some((member) => member.name === name));
    const made = { ...call(name, args), ...(space && { namespace: space.name }) };
    if (isShown || !tools.some(({ type }) => type === 'tool_search')) return [made];
    // The hosted search is granted a perfect aim: it loads the one tool, within the same request.
    const found = (space?.tools ?? tools).filter((tool) => tool.name === name);
    const search = { execution: 'server', call_id: null };
    return [
      { type: 'tool_search_call', ...search, arguments: { query } },
      { type: 'tool_search_output', ...search, tools: space ? [{ ...space, tools: found }] : found },
      made,
    ];
  }
}
