import type { Provider } from '@nestjs/common';
import type { Module } from '@nestjs/core/injector/module.js';
import { onAbort } from '../core/abort.js';
import { ToolRegistry, ToolwrightError, type ModelChoice } from '../index.js';
import { NestAgent } from './nest-agent.js';
import { TOOLWRIGHT_OPTIONS } from './options.js';
import type { AgentDefaults, AgentOptions, AsyncAgentOptions, ToolSource, ToolwrightOptions } from './options.js';
import { getAgentToken, getModelToken } from './tokens.js';
import { isHosted, registriesOf, type Hosted } from './tool-list.js';
import { Toolsets } from './toolsets.js';
import { ToolwrightService } from './toolwright.service.js';

type Declaration = Omit<AgentOptions, 'name'>;

/** The modules that import the one in which an agent is declared. */
function modulesDeclaring(name: string, { modules }: Toolsets): Module[] {
  const token = getAgentToken(name);
  return [...modules.values()].filter(({ imports }) => [...imports].some(({ providers }) => providers.has(token)));
}

function toolsOf(name: string, entries: Declaration['tools'] = [], toolsets: Toolsets): (ToolRegistry | Hosted)[] {
  const asking = modulesDeclaring(name, toolsets);
  const missing = entries.findIndex((entry: unknown) => !entry);
  if (missing >= 0) {
    const message = `Agent "${name}": tools[${missing}] is ${JSON.stringify(entries[missing])}. Look for a circular import.`;
    throw new ToolwrightError('not_a_tool', message);
  }
  const sources = entries.filter((entry): entry is ToolSource => !isHosted(entry));
  const registries = registriesOf(sources, (source) => {
    const registry = toolsets.registryOf(source, asking);
    if (source instanceof ToolRegistry) {
      // Such as an MCP server's, whose list may change.
      const stopFollowing = source.onReplace(() => registry.replace(toolsets.adopt(source, asking)));
      onAbort(toolsets.shutdown.signal, stopFollowing);
    }
    return registry;
  });
  return entries.map((entry) => (isHosted(entry) ? entry : (registries.shift() as ToolRegistry)));
}

/** An agent's own guardrails and plugins add to the application's, which would otherwise be lost without a word. */
function checksOf(all: AgentDefaults, own: AgentDefaults): Pick<AgentDefaults, 'guardrails' | 'plugins'> {
  const both = <T>(first?: readonly T[], second?: readonly T[]) =>
    (first ?? second) && [...new Set([...(first ?? []), ...(second ?? [])])];
  const [outer = {}, inner = {}] = [all.guardrails, own.guardrails];
  return {
    plugins: both(all.plugins, own.plugins),
    guardrails: {
      // A misspelt kind is kept, for the agent to refuse.
      ...outer,
      ...inner,
      input: both(outer.input, inner.input),
      output: both(outer.output, inner.output),
      toolCall: both(outer.toolCall, inner.toolCall),
    },
  };
}

/** Three providers, so that a test can override an agent's model, or the whole agent. */
export function agentProviders(declared: AsyncAgentOptions): Provider[] {
  const { name, inject } = declared;
  const declarationToken = Symbol(`The options of agent "${name}"`);
  const createAgent = (
    { handoffs, ...declaration }: Declaration,
    model: ModelChoice,
    options: ToolwrightOptions,
    toolsets: Toolsets,
    service: ToolwrightService,
  ) => {
    const { context: _context, shutdownTimeoutMs: _timeout, ...defaults } = options as Record<string, unknown>;
    const tools = toolsOf(name, declaration.tools, toolsets);
    const targets = handoffs && (() => handoffs.map((it) => (typeof it === 'string' ? service.agent(it) : it)));
    const config = {
      ...defaults,
      ...declaration,
      ...checksOf(options, declaration),
      name,
      model,
      tools,
      handoffs: targets,
      maskErrors: true,
    };
    return new NestAgent(config, { options, shutdown: toolsets.shutdown });
  };
  return [
    {
      provide: declarationToken,
      inject,
      useFactory: (...dependencies: never[]) => declared.useFactory(...dependencies),
    },
    {
      provide: getModelToken(name),
      inject: [declarationToken, getModelToken()],
      useFactory: ({ model }: Declaration, fallback: ModelChoice | null) => model ?? fallback,
    },
    {
      provide: getAgentToken(name),
      inject: [declarationToken, getModelToken(name), TOOLWRIGHT_OPTIONS, Toolsets, ToolwrightService],
      useFactory: createAgent,
    },
  ];
}
