import { ToolwrightError } from '../../core/errors.js';
import type { ToolCall } from '../../core/message.js';
import type { Tool } from '../../core/tool.js';
import { refusal } from '../../registry/failure.js';
import { createFunctionTool } from '../../registry/function-tool.js';
import type { AgentView, Plugin } from '../plugin.js';

const NO_ARGUMENTS = { type: 'object', properties: {} };
const TRANSFER = 'transfer_to_';

/** `Spanish translator` becomes `spanish_translator`. */
export function toToolName(agentName: string): string {
  const words = agentName
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return (words?.join('_') ?? Buffer.from(agentName).toString('hex')).slice(0, 52);
}

export function handoffsOf({ name, handoffs = [] }: AgentView['config']): readonly AgentView[] {
  const agents = typeof handoffs === 'function' ? handoffs() : handoffs;
  if (agents.every((agent) => 'config' in Object(agent))) return agents;
  const remedy = 'If two modules import each other, write handoffs: () => [other].';
  throw new ToolwrightError('invalid_option', `Agent "${name}": one of its handoffs is not an agent. ${remedy}`);
}

export function transferTool({ name, config }: AgentView): Tool {
  return createFunctionTool(() => `Transferred. You are now ${name}.`, {
    name: TRANSFER + toToolName(name),
    description: `Hand the conversation over to ${name}. ${config.description ?? ''}`.trimEnd(),
    schema: NO_ARGUMENTS,
    idempotent: true,
    alwaysShown: true,
  });
}

export function targetOf(agent: AgentView, call: ToolCall): string | undefined {
  if (!call.name.startsWith(TRANSFER)) return undefined;
  return agent.handoffs.find(({ name }) => call.name === TRANSFER + toToolName(name))?.name;
}

/** A turn's first call of a transfer tool passes control on when the turn closes. */
export const handoffs: Plugin = {
  name: 'handoffs',
  tool(step, next) {
    const { state, agent, call, held } = step;
    const transfer = !held && targetOf(agent, call);
    if (!transfer) return next(step);
    if (state.turn?.message.toolCalls.find((other) => targetOf(agent, other))?.id !== call.id) {
      const result = refusal('second_handoff', 'Not transferred: only the first handoff of a turn counts.');
      return Promise.resolve({ result });
    }
    return next(step).then((outcome) => (outcome.result?.ok ? { ...outcome, transfer } : outcome));
  },
};
