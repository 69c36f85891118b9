import { ToolwrightError } from '../core/errors.js';
import type { HostedTool, Model } from '../core/model.js';
import type { Tool } from '../core/tool.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import type { AgentConfig } from './config.js';

const isHosted = (entry: unknown): entry is HostedTool => 'hostedBy' in Object(entry);

/** An agent's tools as one registry, which follows changes to the registries it was given. */
export class Toolbox {
  readonly hosted: readonly HostedTool[];
  private readonly sources: readonly (ToolRegistry | Tool)[];
  private merged?: { registry: ToolRegistry; from: unknown[] };

  /** @param transfers Read on first use, when agents that name each other all exist. */
  constructor(
    { name, tools = [] }: Pick<AgentConfig, 'name' | 'tools'>,
    model: Model,
    private readonly transfers?: () => Tool[],
  ) {
    const entries = [tools].flat();
    this.hosted = entries.filter(isHosted);
    this.sources = entries.filter((entry): entry is ToolRegistry | Tool => !isHosted(entry));
    // Reports a duplicate name or a stray value now, rather than in the first run.
    const registry = this.merge([]);
    if (!transfers) this.merged = { registry, from: this.sources.map(versionOf) };

    const foreign = this.hosted.find(({ hostedBy }) => hostedBy !== model.hosts);
    if (foreign) {
      throw new ToolwrightError(
        'hosted_tool_unsupported',
        `Agent "${name}": the model ${model.name} cannot run the hosted tool ${foreign.definition.type}, which needs ` +
          `${foreign.hostedBy}. For OpenAI, use openaiModel(name, { api: 'responses' }); otherwise remove the tool.`,
      );
    }
  }

  get registry(): ToolRegistry {
    const from = this.merged?.from;
    if (!this.merged || this.sources.some((source, index) => versionOf(source) !== from?.[index])) {
      this.merged = { registry: this.merge(this.transfers?.() ?? []), from: this.sources.map(versionOf) };
    }
    return this.merged.registry;
  }

  private merge(transfers: Tool[]): ToolRegistry {
    const [first, ...others] = [...this.sources, ...transfers];
    if (first instanceof ToolRegistry && others.length === 0) return first;
    return new ToolRegistry().merge(...this.sources, transfers);
  }
}

const versionOf = (source: ToolRegistry | Tool): unknown => (source instanceof ToolRegistry ? source.tools : source);
