import type { INestApplication, Type } from '@nestjs/common';
import { isRecord } from '../../core/json.js';
import { callOf } from '../../core/scope.js';
import { type AnyAgent, type Tool, ToolRegistry, ToolwrightError } from '../../index.js';
import { groupBy } from '../group-by.js';
import { ownToolsOf } from './sort-exports.js';
import { registerGenerated } from './toolsets.js';

export interface NestTools {
  tools: ToolRegistry;
  agents: AnyAgent[];
  hasGlobalGuard: boolean;
}

// Nest's own keys, spelt out so that nothing of it is loaded for other projects.
export const isNestModule = (value: unknown): value is Type =>
  typeof value === 'function' && ['imports', 'providers'].some((key) => Reflect.hasOwnMetadata(key, value));

export const isNestApp = (value: unknown): value is INestApplication =>
  isRecord(value) && typeof value.useGlobalGuards === 'function' && typeof value.init === 'function';

/** The command line has no request, so `--context` stands in for one. */
function calledByContext(tool: Tool): Tool {
  return {
    ...tool,
    bind(args, ctx) {
      const call = callOf(ctx);
      if (call && isRecord(ctx.context)) Object.assign(call, { options: { request: ctx.context, ...call.options } });
      return tool.bind(args, ctx);
    },
  };
}

/** Most classes of an application have a `create`, so such tools go by their class's name too. */
function withDistinctNames(tools: Tool[]): Tool[] {
  const byName = new Map(groupBy(tools, ({ name }) => name));
  return tools.map((tool) => {
    const owner = byName.get(tool.name)?.length === 1 ? undefined : tool.source?.toolset.name;
    return owner ? { ...tool, name: `${owner}_${tool.name}` } : tool;
  });
}

/** Starts an application, without listening, and gives its tools under their guards and with their providers. */
export async function loadNest(root: Type | INestApplication, path: string): Promise<NestTools> {
  await registerGenerated(path);
  const { ApplicationConfig, ModulesContainer, NestFactory } = await import('@nestjs/core');
  const { ToolwrightService } = await import('../../nest/index.js');
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Nest declares its options as a class.
  const app = isNestApp(root) ? root : await NestFactory.create(root, { logger: ['error'], abortOnError: false });
  const modules = [...app.get(ModulesContainer).values()];
  if (!modules.some(({ providers }) => providers.has(ToolwrightService))) {
    const remedy = 'Add ToolwrightModule.forRoot() to its imports, or give the path of the root module.';
    throw new ToolwrightError('no_tools', `The Nest application in ${path} does not use Toolwright. ${remedy}`);
  }
  await app.init();
  const { toolsets, agents } = app.get(ToolwrightService);
  const provided = toolsets.flatMap(({ tools }) => tools.tools);
  const origins = new Set(provided.map(({ origin }) => origin));
  const others = agents.flatMap(ownToolsOf).filter(({ origin }) => !origins.has(origin) && origins.add(origin));
  const config = app.get(ApplicationConfig);
  return {
    tools: new ToolRegistry(withDistinctNames([...provided, ...others]).map(calledByContext)),
    agents,
    hasGlobalGuard: config.getGlobalGuards().length + config.getGlobalRequestGuards().length > 0,
  };
}
