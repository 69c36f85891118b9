import type { ToolRegistry } from '../index.js';
import { chatAttachments, responsesPart } from '../models/index.js';
import { type BareLoop, answerAll, attachmentsOf, definitionsOf } from './bare-loop.js';
import type { AdapterOptions } from './foreign-call.js';

interface FunctionDefinition {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

interface ChatCompletion {
  choices: readonly {
    finish_reason?: string | null;
    message: { tool_calls?: readonly { id: string; function?: { name: string; arguments: string } }[] | null };
  }[];
}

type ChatPart =
  | { type: 'text'; text: string }
  | { type: 'image_url'; image_url: { url: string } }
  | { type: 'file'; file: { filename: string; file_data: string } };

type ChatReply = { role: 'tool'; tool_call_id: string; content: string } | { role: 'user'; content: ChatPart[] };

/**
 * Tools for a loop of your own on OpenAI's Chat Completions.
 *
 * @example
 * const { tools, answer } = await toOpenAIChat(registry);
 * const completion = await openai.chat.completions.create({ model, messages, tools });
 * messages.push(completion.choices[0].message, ...(await answer(completion)));
 */
export async function toOpenAIChat(
  tools: ToolRegistry,
  options: AdapterOptions = {},
): Promise<BareLoop<{ type: 'function'; function: FunctionDefinition }, ChatCompletion, ChatReply>> {
  return {
    tools: await definitionsOf(tools, 'openai-chat', options),
    async answer({ choices: [choice] }) {
      const calls = (choice?.message.tool_calls ?? []).flatMap(({ id, function: called }) =>
        called ? { id, name: called.name, args: called.arguments } : [],
      );
      const answers = await answerAll(tools, calls, choice?.finish_reason === 'length', options);
      const replies = answers.map(({ id, result }): ChatReply => ({
        role: 'tool',
        tool_call_id: id,
        content: result.text,
      }));
      // A tool message holds only text, and nothing may come between the results of one turn.
      const attached = answers.flatMap(({ id, name, result }) =>
        result.ok && result.attachments ? chatAttachments(name, id, result.attachments) : [],
      );
      return attached.length > 0 ? [...replies, { role: 'user', content: attached as ChatPart[] }] : replies;
    },
  };
}

interface ResponsesResponse {
  status?: string;
  output: readonly { type: string }[];
}

interface FunctionCall {
  type: 'function_call';
  call_id: string;
  name: string;
  arguments: string;
}

type ResponsesPart =
  | { type: 'input_text'; text: string }
  | { type: 'input_image'; image_url: string; detail: 'auto' }
  | { type: 'input_file'; filename?: string; file_data?: string; file_url?: string };

interface ResponsesReply {
  type: 'function_call_output';
  call_id: string;
  output: string | ResponsesPart[];
}

/**
 * Tools for a loop of your own on OpenAI's Responses API.
 *
 * @example
 * const { tools, answer } = await toOpenAIResponses(registry);
 * const response = await openai.responses.create({ model, input, tools });
 * await openai.responses.create({ model, tools, previous_response_id: response.id, input: await answer(response) });
 */
export async function toOpenAIResponses(
  tools: ToolRegistry,
  options: AdapterOptions = {},
): Promise<BareLoop<FunctionDefinition & { type: 'function'; strict: boolean }, ResponsesResponse, ResponsesReply>> {
  return {
    tools: await definitionsOf(tools, 'openai', options),
    async answer({ output, status }) {
      const calls = output
        .filter((item): item is FunctionCall => item.type === 'function_call')
        .map(({ call_id: id, name, arguments: args }) => ({ id, name, args }));
      const answers = await answerAll(tools, calls, status === 'incomplete', options);
      return answers.map(({ id, result }) => {
        const parts = [{ type: 'text' as const, text: result.text }, ...attachmentsOf(result)];
        const output = parts.length > 1 ? (parts.map(responsesPart) as ResponsesPart[]) : result.text;
        return { type: 'function_call_output', call_id: id, output };
      });
    },
  };
}
