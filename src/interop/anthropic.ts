import { inlineData } from '../core/attachment.js';
import type { Attachment, ToolRegistry } from '../index.js';
import { type Answered, type BareLoop, answerAll, attachmentsOf, definitionsOf } from './bare-loop.js';
import type { AdapterOptions } from './foreign-call.js';

interface Definition {
  name: string;
  description: string;
  input_schema: { type: 'object'; [keyword: string]: unknown };
}

interface AnthropicMessage {
  stop_reason?: string | null;
  content: readonly { type: string }[];
}

interface ToolUse {
  type: 'tool_use';
  id: string;
  name: string;
  input: unknown;
}

type Source<MediaType> = { type: 'url'; url: string } | { type: 'base64'; media_type: MediaType; data: string };
type ImageType = 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';

type Block =
  | { type: 'text'; text: string }
  | { type: 'image'; source: Source<ImageType> }
  | { type: 'document'; title: string; source: Source<'application/pdf'> };

interface ToolResultBlock {
  type: 'tool_result';
  tool_use_id: string;
  content: string | Block[];
  is_error?: boolean;
}

const CUT_SHORT = ['max_tokens', 'model_context_window_exceeded', 'refusal'];

function blockOf(attachment: Attachment): Block {
  const inline = inlineData(attachment);
  const source: Source<never> = inline
    ? { type: 'base64', media_type: inline.mediaType as never, data: inline.base64 }
    : { type: 'url', url: attachment.url };
  if (attachment.type === 'image') return { type: 'image', source };
  const { filename } = attachment;
  if (!inline || inline.mediaType === 'application/pdf') return { type: 'document', title: filename, source };
  // The API takes no file but a PDF.
  const isText = /^text\/|^application\/json/.test(inline.mediaType);
  const text = isText ? Buffer.from(inline.base64, 'base64').toString() : `(${inline.mediaType} cannot be shown)`;
  return { type: 'text', text: `${filename}:\n${text}` };
}

function resultBlock({ id, result }: Answered): ToolResultBlock {
  const blocks = attachmentsOf(result).map(blockOf);
  const content = blocks.length > 0 ? [{ type: 'text' as const, text: result.text }, ...blocks] : result.text;
  return { type: 'tool_result', tool_use_id: id, content, ...(!result.ok && { is_error: true }) };
}

/**
 * Tools for a loop of your own on Anthropic's Messages API.
 *
 * @example
 * const { tools, answer } = await toAnthropic(registry);
 * const message = await anthropic.messages.create({ model, max_tokens: 1024, messages, tools });
 * messages.push({ role: 'assistant', content: message.content }, ...(await answer(message)));
 */
export async function toAnthropic(
  tools: ToolRegistry,
  options: AdapterOptions = {},
): Promise<BareLoop<Definition, AnthropicMessage, { role: 'user'; content: ToolResultBlock[] }>> {
  return {
    tools: await definitionsOf(tools, 'anthropic', options),
    async answer({ content, stop_reason }) {
      const calls = content
        .filter((block): block is ToolUse => block.type === 'tool_use')
        .map(({ id, name, input }) => ({ id, name, args: input }));
      const answers = await answerAll(tools, calls, CUT_SHORT.includes(stop_reason ?? ''), options);
      return answers.length > 0 ? [{ role: 'user', content: answers.map(resultBlock) }] : [];
    },
  };
}
