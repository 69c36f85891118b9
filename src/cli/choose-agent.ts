import { Agent, type AgentView, type AnyAgent, type Model, ToolwrightError, openaiModel } from '../index.js';
import { localModel } from '../local/index.js';
import type { LoadedModule } from './load-module.js';
import type { ModelOptions } from './options.js';

/** The model that `--model` names. Nothing is loaded or contacted until it is used. */
export function chooseModel(name: string, baseURL?: string): Model {
  const source = /^local(?::(.+))?$/.exec(name);
  const isEmbedded = baseURL === undefined && (source !== null || /\.gguf$/i.test(name));
  return isEmbedded ? localModel(source ? source[1] : name) : openaiModel(name, { baseURL });
}

/**
 * The agent to talk to: the module's own, on another model if `--model` says so, or else a plain one with the module's
 * tools. Of several agents, it is the one that no other hands off to or calls.
 */
export function chooseAgent({ tools, agents }: LoadedModule, { model: name, baseUrl }: ModelOptions): AnyAgent {
  if (agents.length === 0) {
    const { OPENAI_MODEL, LOCAL_MODEL } = process.env;
    const chosen = name ?? (OPENAI_MODEL || (LOCAL_MODEL && `local:${LOCAL_MODEL}`));
    if (chosen) return new Agent({ name: 'Assistant', model: chooseModel(chosen, baseUrl), tools }) as AnyAgent;
    throw new ToolwrightError(
      'missing_model',
      'The module exports no agent, so name a model: --model gpt-5-mini (with OPENAI_API_KEY), --model qwen3 ' +
        '--base-url http://localhost:11434/v1, or --model local.',
    );
  }
  const agent = frontAgent(agents);
  if (name === undefined && baseUrl === undefined) return agent;
  return onModel(agent, chooseModel(name ?? agent.model.name, baseUrl), new Map());
}

function frontAgent(agents: AnyAgent[]): AnyAgent {
  const serves = (agent: AnyAgent, other: AnyAgent) =>
    other.handoffs.includes(agent) || other.tools.tools.some((tool) => tool.agent === agent);
  const [first, ...others] = agents.filter((agent) => !agents.some((other) => other !== agent && serves(agent, other)));
  if (first && others.length === 0) return first;
  const names = agents.map(({ name }) => name).join(', ');
  throw new ToolwrightError(
    'ambiguous_agent',
    `The module exports several agents (${names}). Choose one with --export.`,
  );
}

/** Those it hands off to move too, or the conversation would go to a provider that the user did not choose. */
function onModel(agent: AgentView, model: Model, moved: Map<AgentView, AnyAgent>): AnyAgent {
  const handoffs = agent.config.handoffs && (() => agent.handoffs.map((other) => onModel(other, model, moved)));
  // Its own class, since it may be from the package's other build.
  const copy = moved.get(agent) ?? new (agent.constructor as typeof Agent)({ ...agent.config, model, handoffs });
  moved.set(agent, copy);
  return copy;
}
