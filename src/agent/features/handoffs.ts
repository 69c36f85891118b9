import { ToolwrightError } from '../../core/errors.js';
import type { ToolCall } from '../../core/message.js';
import type { Tool } from '../../core/tool.js';
import { refusal } from '../../registry/failure.js';
import { createFunctionTool } from '../../registry/function-tool.js';
import { memoise } from '../../schema/memoise.js';
import type { AnyAgent } from '../config.js';
import type { ToolWrapper } from '../run.js';

interface TransferTool extends Tool {
  transfersTo?: string;
}

const NO_ARGUMENTS = { type: 'object', properties: {} };

/** `Spanish translator` becomes `spanish_translator`. */
export function toToolName(agentName: string): string {
  const words = agentName
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return (words?.join('_') ?? Buffer.from(agentName).toString('hex')).slice(0, 52);
}

export function handoffsOf({ name, config: { handoffs = [] } }: AnyAgent): readonly AnyAgent[] {
  const agents = typeof handoffs === 'function' ? handoffs() : handoffs;
  if (agents.every((agent) => 'config' in Object(agent))) return agents;
  const remedy = 'If two modules import each other, write handoffs: () => [other].';
  throw new ToolwrightError('invalid_option', `Agent "${name}": one of its handoffs is not an agent. ${remedy}`);
}

export function transferTool({ name, config }: AnyAgent): TransferTool {
  const tool = createFunctionTool(() => `Transferred. You are now ${name}.`, {
    name: `transfer_to_${toToolName(name)}`,
    description: `Hand the conversation over to ${name}. ${config.description ?? ''}`.trimEnd(),
    schema: NO_ARGUMENTS,
    idempotent: true,
  });
  return { ...tool, transfersTo: name };
}

/** Every agent that control can reach from `root`. State refers to them by name. */
const teamOf = memoise((root: AnyAgent) => {
  const team = new Map([[root.name, root]]);
  for (const agent of team.values()) {
    for (const target of handoffsOf(agent)) {
      if ((team.get(target.name) ?? target) !== target) {
        throw new ToolwrightError(
          'duplicate_agent_name',
          `Agent "${root.name}" can reach two agents named "${target.name}". Rename one.`,
        );
      }
      team.set(target.name, target);
    }
  }
  return team;
});

export function agentNamed(root: AnyAgent, name: string): AnyAgent {
  const agent = root.config.handoffs ? teamOf(root).get(name) : name === root.name && root;
  if (agent) return agent;
  throw new ToolwrightError(
    'unknown_agent',
    `This state belongs to "${name}", which agent "${root.name}" is not and cannot hand off to.`,
  );
}

export function targetOf(agent: AnyAgent, { name }: ToolCall): string | undefined {
  const tool: TransferTool | undefined = agent.tools.get(name);
  return tool?.transfersTo;
}

/** A turn's first call of a transfer tool passes control on when the turn closes. */
export const handoffs: ToolWrapper = (step, next) => {
  const { run, state, agent, call, held } = step;
  const transfer = !held && targetOf(agent, call);
  if (!transfer) return next(step);
  if (state.turn?.message.toolCalls.find((other) => targetOf(agent, other))?.id !== call.id) {
    return Promise.resolve({
      result: refusal('second_handoff', 'Not transferred: only the first handoff of a turn counts.'),
    });
  }
  return next(step).then((outcome) => {
    if (!outcome.result?.ok) return outcome;
    run.emit?.({ type: 'handoff', from: agent.name, to: transfer });
    return { ...outcome, transfer };
  });
};
