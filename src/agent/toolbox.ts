import { ToolwrightError } from '../core/errors.js';
import type { HostedTool, Model } from '../core/model.js';
import type { Tool } from '../core/tool.js';
import { hostedToolOf, isProviderTool } from '../models/ai-sdk/provider-tools.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import type { AgentSettings } from './settings.js';

type Source = ToolRegistry | Tool;

const isHosted = (entry: unknown): entry is HostedTool => 'hostedBy' in Object(entry);

interface Seen {
  source: ToolRegistry;
  tools: readonly Tool[];
}

const isUnchanged = ({ source, tools }: Seen): boolean => source.tools === tools;

/** An agent's tools as one registry, which follows changes to the registries it was given. */
export class Toolbox {
  readonly hosted: readonly HostedTool[];
  private readonly sources: readonly Source[];
  private readonly registries: readonly ToolRegistry[];
  private merged?: { registry: ToolRegistry; from: Seen[] };

  /** @param extras The tools that go with the given ones. Read on first use, when agents that name each other all exist. */
  constructor(
    config: Pick<AgentSettings, 'name' | 'tools'>,
    model: Model,
    private readonly extras: () => Tool[],
  ) {
    const place = `Agent "${config.name}"`;
    const entries = [config.tools ?? []].flat().map((it) => (isProviderTool(it) ? hostedToolOf(it, place) : it));
    this.hosted = entries.filter(isHosted);
    this.sources = entries.filter((entry): entry is Source => !isHosted(entry));
    this.registries = this.sources.filter((source) => source instanceof ToolRegistry);

    const models = model.fallbacks ?? [model];
    const foreign = this.hosted.find(({ hostedBy }) => !models.some(({ hosts }) => hosts === hostedBy));
    if (foreign) {
      const remedy = foreign.hostedBy.startsWith('openai')
        ? "Use openaiModel(name, { api: 'responses' })"
        : 'Use a model from the same provider package';
      throw new ToolwrightError(
        'hosted_tool_unsupported',
        `${place}: the model ${model.name} cannot run the hosted tool ${foreign.definition.type}, which needs ` +
          `${foreign.hostedBy}. ${remedy}, or remove the tool.`,
      );
    }
  }

  /** The tools that it was given. It throws for a duplicate name or a stray value. */
  given(): ToolRegistry {
    return new ToolRegistry().merge(...this.sources);
  }

  current(): ToolRegistry {
    const { merged } = this;
    return merged?.from.every(isUnchanged) ? merged.registry : this.merge();
  }

  private merge(): ToolRegistry {
    const { merged, registries } = this;
    const given = this.given();
    const extras = this.extras();
    const tools = extras.length > 0 ? given.merge(extras) : given;
    // The same registry throughout, so that a guard put on `agent.tools` outlasts a change of its sources.
    const registry = merged?.registry.replace(tools) ?? tools;
    this.merged = { registry, from: registries.map((source) => ({ source, tools: source.tools })) };
    return registry;
  }
}
