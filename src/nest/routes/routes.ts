import { AsyncResource } from 'node:async_hooks';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { ApplicationConfig, HttpAdapterHost, MetadataScanner, ModulesContainer } from '@nestjs/core';
import type { Constructor } from '../../core/json.js';
import { extractAdapted, type Listing, type Reshape } from '../../decorators/index.js';
import { hasTools, type Tool } from '../../index.js';
import type { Wrapper } from '../instances.js';
import { allControllers, sampleOf } from '../providers.js';
import { Shutdown } from '../shutdown.js';
import { checkpoint, restoreClaims } from './checkpoint.js';
import { witnessResults } from './result.js';
import { Route, isRoute, unfitRoute, type Slot } from './route.js';
import { RouteTool, type HttpApplication } from './route-tool.js';
import { slotsOf } from './slots.js';
import { operationOf } from './swagger.js';

/** Makes tools of controllers' methods. */
@Injectable()
export class Routes implements HttpApplication, OnModuleInit {
  readonly startUp = new AsyncResource('ToolwrightRoutes');

  constructor(
    @Inject(ModulesContainer) private readonly modules: ModulesContainer,
    @Inject(ApplicationConfig) readonly config: ApplicationConfig,
    @Inject(HttpAdapterHost) readonly adapterHost: HttpAdapterHost,
    @Inject(Shutdown) readonly shutdown: Shutdown,
  ) {
    // Providers are built before any of the application's own interceptors is added.
    config.addGlobalInterceptor(checkpoint);
    for (const { metatype } of allControllers(modules)) {
      const controller = metatype as Constructor;
      if (hasTools(sampleOf(controller)))
        witnessResults(controller, new MetadataScanner().getAllMethodNames(controller.prototype as object));
    }
  }

  onModuleInit(): void {
    const adapter = this.adapterHost.httpAdapter as HttpAdapterHost['httpAdapter'] | undefined;
    type Fastify = { addHook?: (name: string, hook: typeof restoreClaims) => void };
    adapter?.getInstance<Fastify>().addHook?.('onRequest', restoreClaims);
  }

  /** A controller's tools. One whose method is no route has no `RouteTool`, and runs as a provider's does. */
  toolsOf(wrapper: Wrapper, listing: Listing | undefined): [Tool, RouteTool | undefined][] {
    const controller = wrapper.metatype as Constructor;
    const routeTools = new Map<string, RouteTool>();
    const reshape: Reshape = (method, options, signature) => {
      if (!isRoute(controller, method)) {
        if (!listing) return undefined;
        throw unfitRoute(`${controller.name}.${method}`, 'is not a route handler');
      }
      const route = new Route(wrapper, method, this.modules);
      if (signature.streams) throw unfitRoute(route.origin, 'returns a stream or a file');
      const injected = Object.keys(options.inject ?? {});
      const { slots, $defs } = options.schema ? {} : slotsOf(route, signature, injected);
      routeTools.set(method, new RouteTool(route, slots, this));
      const isFilledByNest = (name: string) =>
        slots && !slots.some(takes(name)) && signature.parameters.some((parameter) => parameter.name === name);
      const inject = Object.entries(options.inject ?? {}).filter(([name]) => !isFilledByNest(name));
      return {
        input: { parameters: slots ?? [], $defs },
        options: {
          ...options,
          description: options.description ?? operationOf(route),
          readOnly: options.readOnly ?? (route.method === 'GET' || route.method === 'HEAD' || undefined),
          inject: inject.length > 0 ? Object.fromEntries(inject) : undefined,
        },
      };
    };
    const { tools } = extractAdapted(sampleOf(controller), { listing, reshape });
    return tools.map((tool) => [tool, routeTools.get(tool.source?.method ?? '')]);
  }
}

const takes = (name: string) => (slot: Slot) => slot.name === name || !!slot.schema.properties?.[name];
