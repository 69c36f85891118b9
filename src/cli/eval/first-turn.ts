import {
  Agent,
  respondWithAddedTools,
  type AnyAgent,
  type AssistantMessage,
  type Model,
  type RunOptions,
} from '../../index.js';
import { ownToolsOf } from '../load/sort-exports.js';
import type { EvalCase } from './cases.js';

export interface FirstTurn {
  message: AssistantMessage;
  tokens: number;
}

const refuse = () => Promise.reject(new Error('An evaluation runs no tools.'));

/**
 * Asks a question as the agent would, and stops at the model's first reply, before any call is dispatched. Only a
 * search for tools is let through, since that is how an agent with very many of them chooses one.
 */
export async function firstTurn(
  agent: AnyAgent,
  { question, tools: offered }: EvalCase,
  options: RunOptions,
): Promise<FirstTurn> {
  const own = ownToolsOf(agent).filter(({ name }) => offered?.includes(name) ?? true);
  const isSearch = ({ name }: { name: string }) => name === 'find_tools' && !own.some((tool) => tool.name === name);
  let message: AssistantMessage | undefined;
  let tokens = 0;

  const { name, provider, maxTools } = agent.model;
  const respond: Model['respond'] = async (request) => {
    const response = await respondWithAddedTools(agent.model, request);
    tokens += (response.usage?.inputTokens ?? 0) + (response.usage?.outputTokens ?? 0);
    const { toolCalls = [] } = response.message;
    if (toolCalls.length > 0 && toolCalls.every(isSearch)) return response;
    message = { ...response.message, toolCalls: toolCalls.filter((call) => !isSearch(call)) };
    return await refuse();
  };
  // Hosted tools are left out, because the provider would really run them.
  const tools = own.map((tool) => ({ ...tool, execute: refuse }));
  const probe = new Agent({ ...agent.config, tools, model: { name, provider, maxTools, addsTools: true, respond } });
  const failure: unknown = await probe.run(question, options).catch((error: unknown) => error);
  if (message) return { message, tokens };
  throw failure;
}
