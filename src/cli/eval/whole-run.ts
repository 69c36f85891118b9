import {
  type Agent,
  type AgentView,
  type AnyAgent,
  RunError,
  type RunOptions,
  type RunResult,
  ToolError,
} from '../../index.js';
import { ownToolsOf } from '../load/sort-exports.js';
import { type ExpectedAnswer, faultsOfAnswer } from './answer.js';
import type { EvalCase } from './cases.js';
import type { Outcome } from './report.js';

/** Ends that are the agent's own doing, and so count as wrong answers. Any other failure is not judged. */
const OWN_FAULT =
  /^(max_iterations|output_truncated|invalid_output|model_refused|call_required|\w+_blocked|\w+_budget_exceeded)$/;

/** Hosted tools run at the provider, out of any guardrail's reach. */
const HOSTED_READ = /^(web|file)_search/;

const STAND_IN = {
  needsApproval: false,
  execute: () => Promise.reject(new ToolError('This tool is switched off, so nothing was changed.')),
};

const rebuilt = (agent: AgentView, changes: Partial<AnyAgent['config']>) =>
  new (agent.constructor as typeof Agent)({ ...agent.config, ...changes }) as AnyAgent;

/** The same agent, with the same tools on offer, of which only the `readOnly` ones run. So too for its handoffs. */
export function onlyReading(agent: AgentView, made = new Map<AgentView, AnyAgent>()): AnyAgent {
  const own = ownToolsOf(agent).map((tool) => (tool.readOnly ? tool : { ...tool, ...STAND_IN }));
  const hosted = agent.hostedTools.filter(({ definition }) => HOSTED_READ.test(definition.type));
  const handoffs = agent.config.handoffs && (() => agent.handoffs.map((other) => onlyReading(other, made)));
  const copy = made.get(agent) ?? rebuilt(agent, { tools: [...own, ...hosted], handoffs });
  made.set(agent, copy);
  return copy;
}

/** Runs a case to its end, and judges the answer. */
export async function wholeRun(
  agent: AnyAgent,
  { question, tools: offered }: EvalCase,
  expected: ExpectedAnswer,
  options: RunOptions,
): Promise<Partial<Outcome>> {
  const tools = offered && ownToolsOf(agent).filter(({ name }) => offered.includes(name));
  const end = await (tools ? rebuilt(agent, { tools }) : agent).run(question, options).catch((error: unknown) => {
    if (error instanceof RunError && OWN_FAULT.test(error.code)) return error;
    throw error;
  });
  const replies = end.messages.slice(typeof question === 'string' ? 1 : question.length);
  const calls = replies.flatMap((message) => (message.role === 'assistant' && message.toolCalls) || []);
  const problems = end instanceof RunError ? [end.message] : faultsOfRun(end, { ...expected, question });
  return {
    calls: calls.map(({ name, arguments: args }) => ({ name, arguments: args })),
    text: replies.findLast((message) => message.role === 'assistant')?.content,
    tokens: end.usage.totalTokens,
    rightAnswer: problems.length === 0,
    problems,
  };
}

function faultsOfRun({ status, pending, output }: RunResult<unknown>, expected: Parameters<typeof faultsOfAnswer>[0]) {
  if (status === 'paused') return [`The run paused at ${pending.map(({ name }) => name).join(', ')}.`];
  return faultsOfAnswer(expected, output);
}
