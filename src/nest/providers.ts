import type { InjectionToken } from '@nestjs/common';
import type { ModulesContainer } from '@nestjs/core';
import type { Module } from '@nestjs/core/injector/module.js';
import type { Constructor } from '../core/json.js';
import { ToolwrightError, hasTools } from '../index.js';
import type { Wrapper } from './instances.js';

export const nameOf = (token: unknown): string => (typeof token === 'function' ? token.name : String(token));

export function allProviders(modules: ModulesContainer): Wrapper[] {
  return [...modules.values()].flatMap(({ providers }) => [...providers.values()] as Wrapper[]);
}

export function allControllers(modules: ModulesContainer): Wrapper[] {
  return [...modules.values()].flatMap(({ controllers }) => [...controllers.values()] as Wrapper[]);
}

export const isController = (wrapper: Wrapper): boolean => wrapper.host?.controllers.get(wrapper.token) === wrapper;

/** An object of the class that is never constructed: tools are read from the prototype. */
export const sampleOf = (Class: Constructor): object => Object.create(Class.prototype as object) as object;

const isToolset = (Class: unknown): Class is Constructor =>
  typeof Class === 'function' && Class.prototype !== undefined && hasTools(sampleOf(Class as Constructor));

/**
 * The class that declares a provider's tools, as far as it is known before anything is built. A mock without tools of
 * its own stands in for the class that is its token.
 */
export function toolsetOf({ metatype, inject, instance, token }: Wrapper): Constructor | undefined {
  const isValue = !metatype && hasTools(instance);
  return [isValue ? instance.constructor : !inject && metatype, token].find(isToolset);
}

/**
 * Finds a provider anywhere in the application. Of several, it takes the one nearest to the `asking` modules. A class
 * that is a controller too is taken as that, or its tools would pass by its routes' middleware.
 */
export function findProvider(modules: ModulesContainer, token: InjectionToken, asking: Module[]): Wrapper {
  const isMounted = [...modules.values()].some(({ controllers }) => controllers.has(token));
  const kind = isMounted ? 'controllers' : 'providers';
  const all = [...modules.values()].filter((host) => host[kind].has(token));
  const own = all.filter((host) => asking.includes(host));
  const imported = all.filter((host) => host.exports.has(token) && asking.some(({ imports }) => imports.has(host)));
  const [host, ...others] = [own, imported, all].find((hosts) => hosts.length > 0) ?? [];
  const name = nameOf(token);
  if (!host) {
    const message = `${name} is not a provider or a controller. Add it to a module.`;
    throw new ToolwrightError('unknown_toolset', message);
  }
  if (others.length > 0) {
    const places = [host, ...others].map((module) => module.name).join(' and ');
    const remedy = 'Provide it once, or export one and import its module where its tools are used.';
    throw new ToolwrightError('ambiguous_toolset', `${name} is provided by ${places}. ${remedy}`);
  }
  const wrapper = host[kind].get(token) as Wrapper;
  return wrapper.isAlias ? findProvider(modules, wrapper.inject?.[0] as InjectionToken, [host]) : wrapper;
}
