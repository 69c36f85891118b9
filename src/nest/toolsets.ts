import { Inject, Injectable } from '@nestjs/common';
import { ApplicationConfig, ModuleRef, ModulesContainer } from '@nestjs/core';
import type { Module } from '@nestjs/core/injector/module.js';
import { andThen, type Constructor } from '../core/json.js';
import type { Listing } from '../decorators/index.js';
import { ToolRegistry, ToolwrightError, extractTools, hasTools } from '../index.js';
import { CLI_METADATA } from './cli-metadata.js';
import type { Invocation, Tool } from '../index.js';
import { providerGuidance } from './guidance.js';
import { Instances, isSingleton, type Wrapper } from './instances.js';
import { NestTool } from './nest-tool.js';
import type { ToolSource } from './options.js';
import { allControllers, allProviders, findProvider, isController, nameOf, sampleOf, toolsetOf } from './providers.js';
import type { ChosenRoutes } from './routes/allow-list.js';
import { isRoute } from './routes/route.js';
import type { RouteTool } from './routes/route-tool.js';
import { Routes } from './routes/routes.js';
import { Shutdown } from './shutdown.js';
import { ownerOf } from './written.js';

/** A provider or controller that has `@tool` methods. */
export interface DiscoveredToolset {
  toolset: Constructor;
  /** Its tools, under their guards and in their scope. */
  tools: ToolRegistry;
}

type Methods = Record<string, (...parameters: unknown[]) => unknown>;

/** A subclass may have guards of its own, which would be passed over if its instance ran under its parent's tools. */
function checkClass(instance: object, toolset: Constructor): void {
  if (Object.getPrototypeOf(instance) === toolset.prototype || !hasTools(instance)) return;
  const { name } = instance.constructor;
  const remedy = `Use useClass, or provide it as ${name}.`;
  throw new ToolwrightError('toolset_mismatch', `The factory for ${toolset.name} made a ${name}. ${remedy}`);
}

/** Turns providers, and tools from elsewhere, into tools that run as Nest handlers do. */
@Injectable()
export class Toolsets {
  readonly instances: Instances;
  private readonly unchecked: NestTool[] = [];
  private readonly known = new WeakMap<Wrapper | Listing, ToolRegistry>();
  private booted = false;

  constructor(
    @Inject(ModulesContainer) readonly modules: ModulesContainer,
    @Inject(ApplicationConfig) readonly config: ApplicationConfig,
    @Inject(Shutdown) readonly shutdown: Shutdown,
    @Inject(Routes) private readonly routes: Routes,
    @Inject(ModuleRef) moduleRef: ModuleRef,
    @Inject(CLI_METADATA) _registered: boolean,
  ) {
    this.instances = new Instances(moduleRef);
  }

  /** @param asking The modules that named the source, for when a token is provided more than once. */
  registryOf(source: ToolSource, asking: Module[]): ToolRegistry {
    if (typeof source === 'function') return this.registryOf({ toolset: source }, asking);
    if (source instanceof ToolRegistry) return new ToolRegistry(this.adopt(source, asking));
    if (!('toolset' in Object(source))) return this.registryOf(new ToolRegistry([source as Tool]), asking);

    const { toolset: token, prefix = '', filter = () => true } = source as Exclude<typeof source, Tool>;
    const wrapper = findProvider(this.modules, token, asking);
    const { listing } = source as ChosenRoutes;
    if (listing && !isController(wrapper)) {
      const message = `${nameOf(token)} is not among the controllers of any module, so it has no routes. Add it to one.`;
      throw new ToolwrightError('unknown_toolset', message);
    }
    const toolset = listing ? (token as Constructor) : toolsetOf(wrapper);
    if (toolset) return this.toolsOf(wrapper, toolset, listing).filter(filter).prefix(prefix);
    throw new ToolwrightError(
      'no_tools',
      `${nameOf(token)} has no tools. Put @tool('What it does.') on a method, with "experimentalDecorators" on. ` +
        'If only its factory knows its class, inject it with forFeatureAsync and pass extractTools(instance).',
    );
  }

  /** Tools that were not read from the container. Global enhancers apply, and those of their class if they have one. */
  adopt(tools: Iterable<Tool>, asking: Module[]): Tool[] {
    return Array.from(tools, (tool) => {
      // An agent's own tools are each protected already, and an interceptor would take its pause for a result.
      if (ADAPTED in tool || tool.agent) return tool;
      if (tool.source && this.isMounted(tool.source.toolset) && isRoute(tool.source.toolset, tool.source.method)) {
        const remedy = `List ${tool.source.toolset.name} itself in tools, in place of extractTools().`;
        throw new ToolwrightError('unsupported_route', `${tool.origin} would run outside its route. ${remedy}`);
      }
      const provider = tool.source && this.providerOf(tool.source.instance);
      return this.adapt(tool, provider?.host ?? asking[0] ?? this.providerOf(this)?.host);
    });
  }

  /** Reads every provider's tools, so that a misdeclared one fails at boot whether or not an agent has it. */
  async discover(): Promise<DiscoveredToolset[]> {
    const discovered = [...allProviders(this.modules), ...allControllers(this.modules)].flatMap((wrapper) => {
      const instance = isSingleton(wrapper) && hasTools(wrapper.instance) ? wrapper.instance : undefined;
      const toolset = toolsetOf(wrapper) ?? (instance?.constructor as Constructor | undefined);
      if (!toolset || wrapper.isAlias || (this.isMounted(toolset) && !isController(wrapper))) return [];
      if (instance) checkClass(instance, toolset);
      return { toolset, tools: this.toolsOf(wrapper, toolset) };
    });
    this.booted = true;
    for (const { enhancers } of this.unchecked.splice(0)) await enhancers.check();
    return discovered;
  }

  private toolsOf(wrapper: Wrapper, toolset: Constructor, listing?: Listing): ToolRegistry {
    if (!isController(wrapper))
      return this.assemble(
        wrapper,
        toolset,
        extractTools(sampleOf(toolset)).tools.map((tool) => [tool]),
      );
    const tools =
      this.known.get(listing ?? wrapper) ?? this.assemble(wrapper, toolset, this.routes.toolsOf(wrapper, listing));
    this.known.set(listing ?? wrapper, tools);
    return new ToolRegistry(tools);
  }

  private assemble(wrapper: Wrapper, toolset: Constructor, extracted: [Tool, RouteTool?][]): ToolRegistry {
    const guidance = providerGuidance(toolset, wrapper, this.instances);
    const tools = extracted.map(([tool, route]) => {
      if (route) return Object.assign(route.adapt({ ...tool, guidance }), { [ADAPTED]: true });
      return this.adapt({ ...tool, execute: this.executor(tool, wrapper, toolset), guidance }, wrapper.host);
    });
    return new ToolRegistry(tools);
  }

  private executor(tool: Tool, wrapper: Wrapper, toolset: Constructor): Tool['execute'] {
    const { method } = tool.source as NonNullable<Tool['source']>;
    return ({ parameters, ctx }: Invocation): unknown => {
      const run = (instance: object) =>
        Reflect.apply((instance as Methods)[method] as Methods[string], instance, parameters);
      if (isSingleton(wrapper)) return run(wrapper.instance);
      return andThen(this.instances.get(wrapper, ownerOf(wrapper, ctx, tool.origin)), (instance) => {
        checkClass(instance, toolset);
        if (ctx.aborted) throw ctx.signal.reason;
        return run(instance);
      });
    };
  }

  private isMounted(toolset: Constructor): boolean {
    return [...this.modules.values()].some(({ controllers }) => controllers.has(toolset));
  }

  private adapt(tool: Tool, host: Module | undefined): Tool {
    const nestTool = new NestTool(tool, host as Module, this);
    if (!this.booted) this.unchecked.push(nestTool);
    return Object.assign(nestTool.adapt(), { [ADAPTED]: true });
  }

  private providerOf(instance: object): Wrapper | undefined {
    return allProviders(this.modules).find((wrapper) => wrapper.instance === instance && !wrapper.isAlias);
  }
}

/** Survives `{ ...tool }`, so that no tool is put under its enhancers twice. */
const ADAPTED = Symbol('adapted');
