import { ConfigurableModuleBuilder, type InjectionToken, type ModuleMetadata } from '@nestjs/common';
import type { FactoryProvider } from '@nestjs/common';
import type { Constructor, MaybePromise } from '../core/json.js';
import type { AgentConfig, AiSdkProviderTool, AnyAgent, HostedTool, Tool, ToolRegistry } from '../index.js';

/** The settings that every agent starts from. */
export type AgentDefaults = Partial<
  Omit<AgentConfig, 'name' | 'description' | 'instructions' | 'tools' | 'handoffs' | 'outputSchema' | 'maskErrors'>
>;

/** The options of `ToolwrightModule.forRoot`. */
export interface ToolwrightOptions extends AgentDefaults {
  /** Makes `ctx.context` for a run that is given a `request` and no `context`. By default it is `{ user }`. */
  context?(request: never): unknown;
  /** How long shutdown waits for cancelled runs and for tool methods that are still working; 10,000 by default. */
  shutdownTimeoutMs?: number;
}

/** A provider or controller with `@tool` methods: its class, or its token with a prefix or a choice of its tools. */
export type ToolsetRef = Constructor | { toolset: InjectionToken; prefix?: string; filter?: (tool: Tool) => unknown };

/** Where an agent or an MCP endpoint gets tools from. */
export type ToolSource = ToolsetRef | ToolRegistry | Tool;

/** An agent for Nest to provide, whose tools may come from providers. */
export interface AgentOptions
  extends
    AgentDefaults,
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- the application annotates its own context.
    Pick<AgentConfig<unknown, any>, 'name' | 'description' | 'instructions' | 'outputSchema'> {
  tools?: readonly (ToolSource | HostedTool | AiSdkProviderTool)[];
  /** Declared agents, by name, or agents of your own. */
  handoffs?: readonly (string | AnyAgent)[];
}

/** An agent whose options are made from other providers. */
export interface AsyncAgentOptions extends Pick<ModuleMetadata, 'imports'>, Pick<FactoryProvider, 'inject'> {
  name: string;
  useFactory(...dependencies: never[]): MaybePromise<Omit<AgentOptions, 'name'>>;
}

export const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN: TOOLWRIGHT_OPTIONS } =
  new ConfigurableModuleBuilder<ToolwrightOptions>({ moduleName: 'Toolwright' }).setClassMethodName('forRoot').build();
