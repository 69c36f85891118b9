import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { nearest } from '../core/nearest.js';
import { ToolRegistry, ToolwrightError, type AnyAgent, type CallOptions } from '../index.js';
import { contextOf } from './caller.js';
import { isSingleton, type Wrapper } from './instances.js';
import { TOOLWRIGHT_OPTIONS, type ToolSource, type ToolwrightOptions } from './options.js';
import { allProviders } from './providers.js';
import { withDistinctNames } from './routes/names.js';
import { AGENT_TOKEN_PREFIX } from './tokens.js';
import { registriesOf } from './tool-list.js';
import { Toolsets, type DiscoveredToolset } from './toolsets.js';

/**
 * The application's agents and tools.
 *
 * @example
 * const result = await toolwright.tools(OrderTools).call('search', { query }, toolwright.callOptions(request));
 */
@Injectable()
export class ToolwrightService implements OnModuleInit {
  private discovered?: DiscoveredToolset[];
  private declared?: Map<string, AnyAgent>;

  constructor(
    @Inject(TOOLWRIGHT_OPTIONS) private readonly options: ToolwrightOptions,
    @Inject(Toolsets) private readonly container: Toolsets,
  ) {}

  /** Every agent that `forFeature` declares. */
  get agents(): AnyAgent[] {
    return [...this.agentsByName().values()];
  }

  /** Every provider and controller that has `@tool` methods. */
  get toolsets(): readonly DiscoveredToolset[] {
    if (this.discovered) return this.discovered;
    const remedy = 'Ask from onModuleInit or later; in a test, await app.init() first.';
    throw new ToolwrightError('not_initialised', `Toolsets are discovered when the application starts. ${remedy}`);
  }

  agent(name: string): AnyAgent {
    const agent = this.agentsByName().get(name);
    if (agent) return agent;
    const guess = nearest(name, [...this.agentsByName().keys()]);
    const remedy = guess ? `Did you mean "${guess}"?` : 'Declare it with ToolwrightModule.forFeature.';
    throw new ToolwrightError('unknown_agent', `There is no agent named "${name}". ${remedy}`);
  }

  /** The given toolsets' tools, or with none given all that were discovered, under their guards and in their scope. */
  tools(...sources: ToolSource[]): ToolRegistry {
    const registries =
      sources.length > 0
        ? registriesOf(sources, (source) => this.container.registryOf(source, []))
        : withDistinctNames(this.toolsets.map(({ tools }) => tools));
    return new ToolRegistry().merge(...registries);
  }

  /** The options that make a `call` on behalf of a request. */
  callOptions(request: object): CallOptions {
    const { signal } = this.container.shutdown;
    return { request, context: contextOf(request, this.options), signal, maskErrors: true };
  }

  async onModuleInit(): Promise<void> {
    this.discovered = await this.container.discover();
    for (const agent of this.agents) checkHandoffs(agent);
  }

  private agentsByName(): Map<string, AnyAgent> {
    if (this.declared && this.discovered) return this.declared;
    const agents = new Map<string, AnyAgent>();
    for (const wrapper of allProviders(this.container.modules)) {
      if (typeof wrapper.token !== 'string' || !wrapper.token.startsWith(AGENT_TOKEN_PREFIX)) continue;
      const name = wrapper.token.slice(AGENT_TOKEN_PREFIX.length);
      checkAgent(name, wrapper, agents.has(name));
      agents.set(name, wrapper.instance as AnyAgent);
    }
    return (this.declared = agents);
  }
}

export function duplicateAgent(name: string): ToolwrightError {
  const remedy = 'Rename one, or declare it once, in a module that exports ToolwrightModule.';
  return new ToolwrightError('duplicate_agent_name', `Two agents are named "${name}". ${remedy}`);
}

function checkAgent(name: string, wrapper: Wrapper, isTaken: boolean): void {
  if (isTaken) throw duplicateAgent(name);
  if (!isSingleton(wrapper)) {
    const remedy = 'Name request-scoped toolsets in tools, by class, rather than in inject.';
    throw new ToolwrightError('scoped_agent', `Agent "${name}" depends on a request-scoped provider. ${remedy}`);
  }
}

/** Handoffs are looked up on first use, and a mistyped name should not wait for that. An overridden agent has none. */
function checkHandoffs({ config }: Partial<AnyAgent>): void {
  if (typeof config?.handoffs === 'function') config.handoffs();
}
