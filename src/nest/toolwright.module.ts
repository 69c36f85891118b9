import { Global, Module, type DynamicModule } from '@nestjs/common';
import { agentProviders } from './agent-providers.js';
import { CLI_METADATA, registerCliMetadata } from './cli-metadata.js';
import { RunErrorFilter } from './http-status.js';
import { mcpModuleParts, type McpEndpointOptions } from './mcp-endpoint.js';
import { ConfigurableModuleClass, TOOLWRIGHT_OPTIONS } from './options.js';
import type { AgentOptions, AsyncAgentOptions, ToolwrightOptions } from './options.js';
import { Routes } from './routes/routes.js';
import { Shutdown } from './shutdown.js';
import { getAgentToken, getModelToken } from './tokens.js';
import { Toolsets } from './toolsets.js';
import { ToolwrightService, duplicateAgent } from './toolwright.service.js';

/** Holds the providers that every feature shares. */
@Global()
@Module({
  providers: [
    { provide: CLI_METADATA, useFactory: () => registerCliMetadata().then(() => true) },
    Routes,
    RunErrorFilter,
    Shutdown,
    Toolsets,
    ToolwrightService,
    {
      provide: getModelToken(),
      inject: [TOOLWRIGHT_OPTIONS],
      useFactory: ({ model }: ToolwrightOptions) => model ?? null,
    },
  ],
  exports: [TOOLWRIGHT_OPTIONS, Toolsets, ToolwrightService, getModelToken()],
})
class ToolwrightCoreModule extends ConfigurableModuleClass {}

/** The options of `ToolwrightModule.forRootAsync`. */
export type ToolwrightAsyncOptions = Parameters<typeof ConfigurableModuleClass.forRootAsync>[0];

/**
 * Import `forRoot` once, and `forFeature` wherever agents are declared.
 *
 * @example
 * \@Module({
 *   imports: [
 *     ToolwrightModule.forRoot({ model: 'gpt-5-mini' }),
 *     ToolwrightModule.forFeature([{ name: 'support', tools: [OrderTools] }]),
 *   ],
 *   providers: [OrderTools],
 * })
 * export class AppModule {}
 */
@Module({})
export class ToolwrightModule {
  static forRoot(options: ToolwrightOptions = {}): DynamicModule {
    return { module: ToolwrightModule, imports: [ToolwrightCoreModule.forRoot(options)] };
  }

  /** Takes `useFactory` and `inject`, or a `useClass` or `useExisting` whose `create()` gives the options. */
  static forRootAsync(options: ToolwrightAsyncOptions): DynamicModule {
    return { module: ToolwrightModule, imports: [ToolwrightCoreModule.forRootAsync(options)] };
  }

  static forFeature(agents: AgentOptions | AgentOptions[]): DynamicModule {
    return this.forFeatureAsync([agents].flat().map((agent) => ({ name: agent.name, useFactory: () => agent })));
  }

  /** For agents whose options depend on other providers, such as the configuration or another agent. */
  static forFeatureAsync(agents: AsyncAgentOptions | AsyncAgentOptions[]): DynamicModule {
    const all = [agents].flat();
    const twin = all.find(({ name }, index) => all.findIndex((other) => other.name === name) < index);
    if (twin) throw duplicateAgent(twin.name);
    return {
      module: ToolwrightModule,
      imports: all.flatMap(({ imports = [] }) => imports),
      providers: all.flatMap(agentProviders),
      exports: all.map(({ name }) => getAgentToken(name)),
    };
  }

  /** Serves tools over MCP's Streamable HTTP, on a route of this application. */
  static forMcp(options: McpEndpointOptions): DynamicModule {
    return { module: ToolwrightModule, ...mcpModuleParts(options) };
  }
}
