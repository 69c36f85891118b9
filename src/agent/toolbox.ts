import { ToolwrightError } from '../core/errors.js';
import type { HostedTool, Model } from '../core/model.js';
import type { Tool } from '../core/tool.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import type { AgentConfig } from './config.js';
import { finderTool, searchThreshold } from './features/tool-search.js';

type Source = ToolRegistry | Tool;

const isHosted = (entry: unknown): entry is HostedTool => 'hostedBy' in Object(entry);

/** An agent's tools as one registry, which follows changes to the registries it was given. */
export class Toolbox {
  readonly hosted: readonly HostedTool[];
  /** The tools to search among, if they were too many to show when `registry` was last read. */
  searched?: ToolRegistry;
  private readonly sources: readonly Source[];
  private readonly registries: readonly ToolRegistry[];
  private merged?: { registry: ToolRegistry; from: (readonly Tool[])[] };

  /** @param transfers Read on first use, when agents that name each other all exist. */
  constructor(
    private readonly config: Pick<AgentConfig, 'name' | 'tools' | 'toolSearch'>,
    private readonly model: Model,
    private readonly transfers?: () => Tool[],
  ) {
    const entries = [config.tools ?? []].flat();
    this.hosted = entries.filter(isHosted);
    this.sources = entries.filter((entry): entry is Source => !isHosted(entry));
    this.registries = this.sources.filter((source) => source instanceof ToolRegistry);
    // Reports a duplicate name or a stray value now, rather than in the first run.
    const merged = this.merge([]);
    if (!transfers) this.merged = merged;

    const foreign = this.hosted.find(({ hostedBy }) => hostedBy !== model.hosts);
    if (foreign) {
      throw new ToolwrightError(
        'hosted_tool_unsupported',
        `Agent "${config.name}": the model ${model.name} cannot run the hosted tool ${foreign.definition.type}, which ` +
          `needs ${foreign.hostedBy}. For OpenAI, use openaiModel(name, { api: 'responses' }); otherwise remove the tool.`,
      );
    }
  }

  get registry(): ToolRegistry {
    const from = this.merged?.from;
    if (!this.merged || this.registries.some(({ tools }, index) => tools !== from?.[index])) {
      this.merged = this.merge(this.transfers?.() ?? []);
    }
    return this.merged.registry;
  }

  private merge(transfers: Tool[]): NonNullable<Toolbox['merged']> {
    const all = new ToolRegistry().merge(...this.sources, transfers);
    this.searched = all.size > searchThreshold(this.config, this.model, this.hosted.length) ? all : undefined;
    const tools = this.searched ? all.merge(finderTool(all, this.config)) : all;
    // The same registry throughout, so that a guard put on `agent.tools` outlasts a change of its sources.
    const registry = this.merged?.registry.replace(tools) ?? tools;
    return { registry, from: this.registries.map(({ tools }) => tools) };
  }
}
