import type { ModelRequest, ModelSettings } from '../../core/model.js';
import type { Profile } from './profile.js';

type Fitted = Pick<ModelRequest, 'instructions' | 'messages' | 'tools' | 'outputSchema'> &
  Pick<ModelSettings, 'toolChoice'>;

function instruct(request: Fitted, text: string): void {
  request.instructions = request.instructions ? `${request.instructions}\n\n${text}` : text;
}

/** What holds for one request goes at its end, so that the provider's cache of the rest still serves the next. */
function sayLast(request: Fitted, text: string): void {
  const last = request.messages.at(-1);
  const earlier = request.messages.slice(0, -1);
  if (!last || last.role === 'assistant') request.messages = [...request.messages, { role: 'user', content: text }];
  else if (typeof last.content === 'string')
    request.messages = [...earlier, { ...last, content: `${last.content}\n\n${text}` }];
  else request.messages = [...earlier, { role: 'user', content: [...last.content, { type: 'text', text }] }];
}

/** A server that takes one system message gets those that open the history as part of the instructions. */
function joinSystemMessages(request: Fitted): void {
  let count = 0;
  for (const message of request.messages) {
    if (message.role !== 'system') break;
    instruct(request, message.content);
    count++;
  }
  if (count > 0) request.messages = request.messages.slice(count);
}

function fitToolChoice(request: Fitted, { toolChoices }: Profile): void {
  const choice = request.toolChoice;
  if (!choice || toolChoices.includes(typeof choice === 'object' ? 'named' : choice)) return;
  request.toolChoice = undefined;
  if (choice === 'none') request.tools = [];
  if (typeof choice === 'object') request.tools = request.tools.filter(({ name }) => name === choice.name);
  if (choice === 'auto' || request.tools.length === 0) return;
  if (toolChoices.includes('required')) request.toolChoice = 'required';
  else sayLast(request, `You must call ${typeof choice === 'object' ? choice.name : 'a tool'} before you answer.`);
}

/** Says in words whatever the server has no field for. */
export function fitRequest(request: ModelRequest, profile: Profile): Fitted {
  const { instructions, messages, tools, outputSchema, settings } = request;
  const fitted: Fitted = { instructions, messages, tools, outputSchema, toolChoice: settings.toolChoice };
  if (profile.refusedOrders.includes('late system')) joinSystemMessages(fitted);
  const { responseFormat } = profile;
  if (outputSchema && responseFormat !== 'always') {
    if (responseFormat === 'never' || tools.length > 0) fitted.outputSchema = undefined;
    // Such servers may hold a reply to the format without showing it to the model, or ignore it.
    instruct(fitted, `Your final answer must be only a JSON object of this schema: ${JSON.stringify(outputSchema)}`);
  }
  fitToolChoice(fitted, profile);
  return fitted;
}
