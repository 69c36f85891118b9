import type { CanActivate, ExceptionFilter, NestInterceptor, PipeTransform } from '@nestjs/common';
import type { ApplicationConfig, ModulesContainer } from '@nestjs/core';
import { InstanceWrapper } from '@nestjs/core/injector/instance-wrapper.js';
import type { Module } from '@nestjs/core/injector/module.js';
import { ToolwrightError, messageOf } from '../core/errors.js';
import { isPromise, type MaybePromise } from '../core/json.js';
import { noCaller } from './caller.js';
import { ENHANCER_KEYS, type Handler } from './handler.js';
import type { Instances, Wrapper } from './instances.js';
import { checkpoint } from './routes/checkpoint.js';

interface EnhancerTypes {
  guards: CanActivate;
  interceptors: NestInterceptor;
  pipes: PipeTransform;
  filters: ExceptionFilter;
}
type Kind = keyof EnhancerTypes;

const GLOBALS: Record<Kind, (config: ApplicationConfig) => [object[], object[]]> = {
  guards: (config) => [config.getGlobalGuards(), config.getGlobalRequestGuards()],
  interceptors: (config) => [
    config.getGlobalInterceptors().filter((it) => it !== checkpoint),
    config.getGlobalRequestInterceptors(),
  ],
  pipes: (config) => [config.getGlobalPipes(), config.getGlobalRequestPipes()],
  filters: (config) => [config.getGlobalFilters(), config.getGlobalRequestFilters()],
};

export interface Container {
  config: ApplicationConfig;
  modules: ModulesContainer;
  instances: Instances;
}

/** The guards, interceptors, pipes and filters of one tool. */
export class Enhancers {
  /** One that has run is request-scoped. */
  anyScoped = false;
  private readonly declared: Record<string, object[]> = {};
  private readonly wrappers = new Map<object, MaybePromise<Wrapper>>();

  constructor(
    private readonly container: Container,
    private readonly host: Module,
    private readonly handler: Handler,
    private readonly origin: string,
  ) {
    for (const [kind, key] of Object.entries(ENHANCER_KEYS)) {
      const targets = [handler.toolset, handler.method];
      this.declared[kind] = targets.flatMap((target) => (Reflect.getMetadata(key, target) ?? []) as object[]);
    }
  }

  /** Global, then class, then method. The globals are read each time, as `useGlobalGuards` may come at any time. */
  list(kind: Kind): object[] {
    const [singletons, scoped] = GLOBALS[kind](this.container.config);
    const declared = this.declared[kind] as object[];
    return singletons.length + scoped.length === 0 ? declared : [...singletons, ...scoped, ...declared];
  }

  declares(enhancer: object): boolean {
    return Object.values(this.declared).some((declared) => declared.includes(enhancer));
  }

  of<K extends Kind>(kind: K, request: object | undefined): MaybePromise<EnhancerTypes[K][]> {
    return this.resolve(this.list(kind), request);
  }

  /** Turns classes into instances. One that cannot be built is an error, where Nest would skip it. */
  resolve<T>(enhancers: object[], request: object | undefined): MaybePromise<T[]> {
    const instances = enhancers.map((enhancer): unknown => {
      const found = typeof enhancer === 'function' ? this.wrapperOf(enhancer as new () => object) : enhancer;
      if (isPromise(found)) return found.then((wrapper) => this.instanceOf(wrapper as Wrapper, request));
      return found instanceof InstanceWrapper ? this.instanceOf(found as Wrapper, request) : found;
    });
    return (instances.some(isPromise) ? Promise.all(instances) : instances) as MaybePromise<T[]>;
  }

  /** Fails if one of the tool's own enhancers cannot be built. */
  async check(): Promise<void> {
    for (const enhancer of Object.values(this.declared).flat()) {
      if (typeof enhancer === 'function') await this.wrapperOf(enhancer as new () => object);
    }
  }

  private instanceOf(wrapper: Wrapper, request: object | undefined): MaybePromise<object> {
    const owner = wrapper.isDependencyTreeStatic() ? this.handler.toolset : request;
    this.anyScoped ||= owner === request;
    if (!owner) throw noCaller(`${this.origin}: ${String(wrapper.name)}`, 'is request-scoped');
    return this.container.instances.get(wrapper, owner);
  }

  private wrapperOf(Enhancer: new () => object): MaybePromise<Wrapper> {
    let wrapper = this.wrappers.get(Enhancer);
    if (!wrapper) this.wrappers.set(Enhancer, (wrapper = this.find(Enhancer)));
    return wrapper;
  }

  /** Nest scans only the last version of a method, so an inherited enhancer may be in the parent's module, or in none. */
  private async find(Enhancer: new () => object): Promise<Wrapper> {
    const { modules, instances } = this.container;
    const parents = [...modules.values()].filter(({ providers }) =>
      this.handler.definers.some((definer) => providers.has(definer)),
    );
    try {
      const wrapper = await instances.enhancer(Enhancer, this.host, parents);
      this.wrappers.set(Enhancer, wrapper);
      return wrapper;
    } catch (cause) {
      const message = `${this.origin} uses ${Enhancer.name}, which cannot be built in ${this.host.name}. ${messageOf(cause)}`;
      throw new ToolwrightError('unresolved_enhancer', message, { cause });
    }
  }
}
