import { inlineData } from '../core/attachment.js';
import type { Attachment, JsonObject, Tool, ToolRegistry } from '../index.js';
import { toPortableSchema } from '../schema/index.js';
import { filePart } from '../models/index.js';
import { type AdapterOptions, ShownError, awaitsApproval, optionsFor, withDecision } from './foreign-call.js';
import { toolsOnOffer } from './guidance.js';
import { Turn } from './turn.js';

interface AiSdkCall {
  toolCallId: string;
  messages: readonly { role: string; content: unknown }[];
  abortSignal?: AbortSignal;
}

/** The text that the model reads, with the attachments if there are any. */
export type AiSdkToolOutput = string | { text: string; attachments: Attachment[] };

type OutputPart =
  | { type: 'text'; text: string }
  | { type: 'image-url' | 'file-url'; url: string }
  | { type: 'image-data'; data: string; mediaType: string }
  | { type: 'file-data'; data: string; mediaType: string; filename: string };

/** The AI SDK's `Tool`, as far as it is used here. */
export interface AiSdkTool {
  description: string;
  inputSchema: {
    '~standard': { version: 1; vendor: string; validate: (value: unknown) => { value: JsonObject } };
  };
  needsApproval?: (input: JsonObject, call: AiSdkCall) => Promise<boolean>;
  execute: (input: JsonObject, call: AiSdkCall) => Promise<AiSdkToolOutput>;
  toModelOutput: (result: {
    output: AiSdkToolOutput;
  }) => { type: 'text'; value: string } | { type: 'content'; value: OutputPart[] };
}

/** Marked as the SDK's own kind of schema, which it sends unchanged. It checks nothing, since the pipeline does. */
function uncheckedSchema(tool: Tool): AiSdkTool['inputSchema'] {
  const own = {
    [Symbol.for('vercel.ai.schema')]: true,
    jsonSchema: toPortableSchema(tool.inputSchema),
    validate: undefined,
  };
  return {
    ...own,
    '~standard': { version: 1, vendor: 'toolwright', validate: (value) => ({ value: value as JsonObject }) },
  };
}

interface ApprovalPart {
  type: string;
  approvalId?: string;
  toolCallId?: string;
  approved?: unknown;
}

const partsOf = (message?: { content: unknown }) =>
  (Array.isArray(message?.content) ? message.content : []) as ApprovalPart[];

/** As in the SDK, only the last message can approve: an older answer was for an older call, whatever its id. */
function isApproved({ toolCallId, messages }: AiSdkCall): true | undefined {
  const request = messages
    .flatMap(partsOf)
    .findLast((part) => part.type === 'tool-approval-request' && part.toolCallId === toolCallId);
  const answers = (part: ApprovalPart) =>
    part.type === 'tool-approval-response' && part.approvalId === request?.approvalId;
  return (request && partsOf(messages.at(-1)).find(answers)?.approved === true) || undefined;
}

/** The forms of AI SDK 6, which 7 takes with a warning. */
function plainPart(attachment: Attachment): OutputPart {
  const inline = inlineData(attachment);
  if (!inline) return { type: `${attachment.type}-url`, url: attachment.url };
  const content = { data: inline.base64, mediaType: inline.mediaType };
  return attachment.type === 'image'
    ? { type: 'image-data', ...content }
    : { type: 'file-data', ...content, filename: attachment.filename };
}

function adapt(tools: ToolRegistry, tool: Tool, options: AdapterOptions): AiSdkTool {
  const optionsOf = (call: AiSdkCall) => optionsFor(options, { callId: call.toolCallId, signal: call.abortSignal });
  const needsApproval: AiSdkTool['needsApproval'] = (input, call) =>
    awaitsApproval(tools, tool.name, input, optionsOf(call));
  let outputPart = plainPart;
  return {
    description: tool.description,
    inputSchema: uncheckedSchema(tool),
    ...(tool.needsApproval && { needsApproval }),
    async execute(input, call) {
      // Only AI SDK 7 has this field. Its form is left out of the types, which 6 must accept too.
      if ('context' in call) outputPart = (attachment) => filePart(attachment, 'v4') as OutputPart;
      const decided = withDecision(optionsOf(call), () => isApproved(call));
      const result = await Turn.of(call.messages)
        .run(tool, () => tools.call(tool.name, input, decided))
        .catch((error: unknown) => Promise.reject(ShownError.from(error, options)));
      if (!result.ok) throw new ShownError(result);
      return result.attachments ? { text: result.text, attachments: result.attachments } : result.text;
    },
    toModelOutput: ({ output }) =>
      typeof output === 'string'
        ? { type: 'text', value: output }
        : { type: 'content', value: [{ type: 'text', text: output.text }, ...output.attachments.map(outputPart)] },
  };
}

/**
 * Gives the Vercel AI SDK (6 or 7) the tools that are enabled for `options.context`. A call that needs approval becomes
 * one of its approval requests.
 *
 * @example
 * await generateText({ model, prompt, tools: await toAiSdkTools(registry, { context: { userId } }) });
 */
export async function toAiSdkTools(
  tools: ToolRegistry,
  options: AdapterOptions = {},
): Promise<Record<string, AiSdkTool>> {
  const enabled = await toolsOnOffer(tools, options);
  return Object.fromEntries(enabled.map((tool) => [tool.name, adapt(tools, tool, options)]));
}
