import type { Attachment, ContentPart, Message, ToolMessage } from '../../core/message.js';
import type { ModelRequest } from '../../core/model.js';
import { type HistoryRules, type Recipient, legalHistory } from '../history/index.js';
import { ToolsMessage } from '../history/tools-message.js';
import { filePart, isFetched } from './files.js';
import { isHostedPart, partsOf, promptPartOf, unpairedIds, withoutLooseReasoning } from './replay.js';
import { type AiSdkLanguageModel, type Part, type PromptMessage, providerKey } from './specification.js';
import type { Vendor } from './vendors.js';

/** A model, with what is known of it before any request. */
export interface Target {
  model: AiSdkLanguageModel;
  vendor: Vendor;
  rules: HistoryRules & Recipient;
}

export async function targetOf(model: AiSdkLanguageModel, vendor: Vendor): Promise<Target> {
  const supported = (await model.supportedUrls) ?? {};
  const always = typeof vendor.history.links === 'function' ? [] : vendor.history.links;
  const links = (part: Attachment) => always.includes(part.type) || isFetched(part, supported);
  return { model, vendor, rules: { ...vendor.history, links, brokenArguments: false, replaysParts: true } };
}

const resultPart = ({ callId, name, content, isError }: ToolMessage) => ({
  type: 'tool-result',
  toolCallId: callId,
  toolName: name,
  output: { type: isError ? 'error-text' : 'text', value: content },
});

function additionOf({ tools, content }: ToolsMessage): PromptMessage {
  const toolChanges = tools.map(({ name }) => ({ type: 'tool_addition', toolName: name }));
  return { role: 'system', content, providerOptions: { anthropic: { toolChanges } } };
}

/** The parts to send for each message that is a reply. */
function repliesOf(messages: readonly Message[], { hostedTools }: ModelRequest, { model, vendor }: Target): Part[][] {
  const key = providerKey(model);
  const replies = messages.map((message) => (message.role === 'assistant' ? partsOf(message, key) : []));
  const unpaired = unpairedIds(replies);
  // The provider is about to make the hosted calls that it put off in its last reply.
  const goesOn = hostedTools?.length ? messages.findLastIndex(({ role }) => role !== 'tool') : -1;
  return replies.map((parts, index) =>
    parts.filter((part) => {
      const isDue = index === goesOn && part.type === 'tool-call';
      if (isHostedPart(part) && unpaired.has(part.toolCallId) && !isDue) return false;
      return vendor.takesBack?.(part) ?? true;
    }),
  );
}

export function promptOf(request: ModelRequest, instructions: string, target: Target): PromptMessage[] {
  const messages = legalHistory(request.messages, target.rules);
  const replies = repliesOf(messages, request, target);
  const userPart = (part: ContentPart) =>
    part.type === 'text' ? part : filePart(part, target.model.specificationVersion);
  const prompt: PromptMessage[] = instructions ? [{ role: 'system', content: instructions }] : [];
  let results: object[] = [];
  /** Claude takes added tools only just before a reply, or last. */
  const waiting: PromptMessage[] = [];

  messages.forEach((message, index) => {
    const { role, content } = message;
    if (message instanceof ToolsMessage) {
      waiting.push(additionOf(message));
    } else if (role === 'system') {
      prompt.push({ role, content });
    } else if (role === 'user') {
      prompt.push({
        role,
        content: typeof content === 'string' ? [{ type: 'text', text: content }] : content.map(userPart),
      });
    } else if (role === 'assistant') {
      const parts = withoutLooseReasoning(replies[index] ?? []);
      if (parts.length > 0) prompt.push(...waiting.splice(0), { role, content: parts.map(promptPartOf) });
    } else {
      if (messages[index - 1]?.role !== 'tool') prompt.push({ role, content: (results = []) });
      results.push(resultPart(message));
    }
  });
  return [...prompt, ...waiting];
}
