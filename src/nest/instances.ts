import { type ContextId, ContextIdFactory, type ModuleRef } from '@nestjs/core';
import { Injector } from '@nestjs/core/injector/injector.js';
import type { InstanceWrapper } from '@nestjs/core/injector/instance-wrapper.js';
import type { Module } from '@nestjs/core/injector/module.js';
import { REQUEST_CONTEXT_ID } from '@nestjs/core/router/request/request-constants.js';
import type { MaybePromise } from '../core/json.js';

export type Wrapper = InstanceWrapper<object>;

export const isSingleton = (wrapper: Wrapper): boolean => wrapper.isDependencyTreeStatic() && !wrapper.isTransient;

/** Gets providers and enhancers of any scope, from the same sub-tree that the caller's controller uses. */
export class Instances {
  private readonly injector = new Injector();
  private readonly building = new Map<Wrapper, Promise<void>>();
  private readonly loaded = new WeakMap<object, Map<Wrapper, Promise<object>>>();

  constructor(private readonly moduleRef: ModuleRef) {}

  /** @param owner The caller's request. For a transient provider, whatever is to have an instance of its own. */
  get(wrapper: Wrapper, owner: object): MaybePromise<object> {
    if (isSingleton(wrapper)) return wrapper.instance;
    let byWrapper = this.loaded.get(owner);
    if (!byWrapper) this.loaded.set(owner, (byWrapper = new Map<Wrapper, Promise<object>>()));
    let instance = byWrapper.get(wrapper);
    if (!instance) byWrapper.set(wrapper, (instance = this.load(wrapper, owner)));
    return instance;
  }

  /** An enhancer class as `host` or one of `others` has it. If none does, it is built in `host`. */
  async enhancer(Enhancer: new () => object, host: Module, others: Module[]): Promise<Wrapper> {
    const known = [host, ...others].find(({ injectables }) => injectables.has(Enhancer));
    const wrapper = (known?.injectables.get(Enhancer) ?? host.addInjectable(Enhancer, 'guard')) as Wrapper;
    if (!known) {
      this.injector.loadPrototype(wrapper, host.injectables);
      this.building.set(wrapper, this.injector.loadInjectable(wrapper, host));
    }
    await this.building.get(wrapper);
    return wrapper;
  }

  private load(wrapper: Wrapper, owner: object): Promise<object> {
    const host = wrapper.host as Module;
    const collection =
      [host.providers, host.controllers].find((it) => it.get(wrapper.token) === wrapper) ?? host.injectables;
    const contextId = wrapper.isDependencyTreeStatic() ? ContextIdFactory.create() : this.enter(owner, wrapper);
    return this.injector.loadPerContext(wrapper.instance, host, collection, contextId, wrapper);
  }

  /** What the router does for a request-scoped controller, and leaves undone for a singleton. */
  private enter(request: object, wrapper: Wrapper): ContextId {
    const contextId = ContextIdFactory.getByRequest(request);
    const isFirst = !(REQUEST_CONTEXT_ID in request);
    if (isFirst) Object.defineProperty(request, REQUEST_CONTEXT_ID, { value: contextId });
    if (!wrapper.isDependencyTreeDurable()) {
      this.moduleRef.registerRequestByContextId(Object.assign(request, contextId.payload), contextId);
    } else if (isFirst) {
      // A durable instance outlives the request, so it may see the tenant's payload only.
      this.moduleRef.registerRequestByContextId(contextId.payload, contextId);
    }
    return contextId;
  }
}
