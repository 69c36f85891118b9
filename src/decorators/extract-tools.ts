import { ToolwrightError } from '../core/errors.js';
import type { Constructor } from '../core/json.js';
import type { Tool } from '../core/tool.js';
import { executing } from '../registry/confine.js';
import { defineTool, explicitInput } from '../registry/define-tool.js';
import type { ToolOptions } from '../registry/tool-options.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import type { MethodSignature } from '../schema/signature.js';
import { ownDeclarations, prefixOf, toolMethodsOf, toolsetsOf, type Listing, type ToolMethod } from './declarations.js';
import { emittedSignature } from './emitted-signature.js';
import { extend } from './inherit-options.js';
import { refuseUntaken, withSharedInject } from './shared-inject.js';
import { refuseUnomitted, withSharedOmit } from './shared-omit.js';
import { inputOfSignature } from './signature-input.js';
import { signatureOf, type Site } from './signature-of.js';
import { codeOf } from './staleness.js';
import { captureSite } from './tool.js';
import { guidanceOf } from './toolset-guidance.js';

type Methods = Record<string, (...parameters: unknown[]) => unknown>;

/** A class's tools, waiting for an instance. */
type Blueprint = (instance: object) => ToolRegistry;

/**
 * Gives a method that something else will call the parameters which a model fills in place of its own, and options to
 * go with them. Nothing leaves the method as it is.
 */
export type Reshape = (
  method: string,
  options: ToolOptions,
  signature: MethodSignature,
) => { input: MethodSignature; options: ToolOptions } | undefined;

/** How an integration departs from `extractTools`. */
interface Adaptation {
  listing?: Listing | undefined;
  reshape?: Reshape;
}

/** Kept per class, so that extracting from a new instance on every request costs almost nothing. */
const blueprints = new WeakMap<object, Blueprint>();

const withDetails = (description: string, details?: string) => (details ? `${description}\n\n${details}` : description);

function replacedVersions({ method, declaredIn }: ToolMethod): object[] {
  return declaredIn.toReversed().flatMap(({ prototype }: { prototype: Methods }) => {
    const site = ownDeclarations(prototype)?.get(method)?.site;
    const met = [...new Set([site?.original, site?.method])];
    return met.filter((it): it is object => typeof it === 'function' && it !== prototype[method]);
  });
}

function define(toolset: Constructor, toolMethod: ToolMethod, shared: ToolOptions, extracted: Site, reshape?: Reshape) {
  const { method, options: written, declaredIn, site: declared } = toolMethod;
  const origin = `${toolset.name}.${method}`;
  const needsSource = !written.schema || !written.description || !written.outputSchema;
  const signature = needsSource ? signatureOf(toolset, method, { declared, extracted }) : undefined;
  const own = written.schema ? { ...signature, parameters: [] } : (signature ?? emittedSignature(toolMethod, origin));
  const reshaped = reshape?.(method, written, own);
  const { input: taken, options } = reshaped ?? { input: own, options: written };
  const code = reshaped ? '' : codeOf(declaredIn[0] ?? toolset, method, declared.method);
  const inputWith = (inject: ToolOptions['inject']) =>
    options.schema
      ? explicitInput(options.schema, { ...options, inject }, origin, code)
      : inputOfSignature(taken, { ...options, inject }, origin, code);
  const parameters = taken.parameters.map(({ name }) => name);
  const inject = shared.inject
    ? withSharedInject(shared.inject, { origin, parameters, own: options.inject, inputWith })
    : options.inject;
  const omit = shared.omit ? withSharedOmit(shared.omit, options, signature, origin) : options.omit;
  const defined = defineTool({
    origin,
    options: {
      name: method,
      ...options,
      description: options.description ?? signature?.summary,
      inject,
      ...(omit?.length && { omit }),
    },
    input: inputWith(inject),
    signature,
  });
  const definition = signature || options.outputSchema ? defined : { ...defined, lacksReturnType: true as const };
  const source = { method, toolset, declaredIn, replaced: replacedVersions(toolMethod), marks: signature?.marks };
  return { ...toolMethod, definition, source, injected: Object.keys(inject ?? {}), omitted: omit ?? [] };
}

function toBlueprint(
  prototype: object,
  methods: ToolMethod[],
  extracted: Site,
  { listing, reshape }: Adaptation = {},
): Blueprint {
  const toolset = prototype.constructor as Constructor;
  const shared = toolsetsOf(prototype).reduce<ToolOptions>(extend, {});
  const prefix = prefixOf(prototype);
  const guidanceFrom = guidanceOf(prototype);
  const defined = methods
    .filter(({ options }) => options.enabled !== false)
    .map((method) => define(toolset, method, shared, extracted, reshape));
  if (defined.length === methods.length && !listing) {
    refuseUntaken(
      prototype,
      defined.flatMap(({ injected }) => injected),
    );
    refuseUnomitted(
      prototype,
      defined.flatMap(({ omitted }) => omitted),
    );
  }
  return (instance) => {
    const guidance = guidanceFrom?.(() => instance);
    const tools = defined.map(({ definition, method, options, source }): Tool => ({
      ...definition,
      ...(guidance && { guidance }),
      description: withDetails(definition.description, options.details?.(instance as never)),
      source: { ...source, instance },
      // Looked up on each call, so that overrides, proxies and spies are honoured.
      execute: executing((parameters) =>
        Reflect.apply((instance as Methods)[method] as Methods[string], instance, parameters),
      ),
    }));
    return withPrefix(new ToolRegistry(tools), prefix);
  };
}

const withPrefix = (registry: ToolRegistry, prefix?: string) => (prefix ? registry.prefix(prefix) : registry);

/**
 * Whether an object's class has any `@tool` method.
 *
 * @example
 * const toolsets = providers.filter(hasTools);
 */
export function hasTools(instance: unknown): instance is object {
  if (typeof instance !== 'object' || instance === null) return false;
  const prototype = Object.getPrototypeOf(instance) as object | null;
  return prototype !== null && toolMethodsOf(prototype).length > 0;
}

function noTools(instance: unknown): ToolwrightError {
  const name = typeof instance === 'function' ? instance.name : (Object(instance) as object).constructor.name;
  const message =
    typeof instance === 'function'
      ? `extractTools takes an instance, not the class. Write extractTools(new ${name}()).`
      : `${name} has no tools. Put @tool('What it does.') on at least one of its methods.`;
  return new ToolwrightError('no_tools', message);
}

/**
 * Reads the `@tool` methods of an instance, inherited ones too, into a registry.
 *
 * @example
 * const tools = extractTools(new OrderTools(repository), { prefix: 'orders' });
 */
export function extractTools(instance: object, options: { prefix?: string } = {}): ToolRegistry {
  const { prefix } = options;
  // Many builds check no types, and the second toolset would be dropped in silence.
  if (Array.isArray(instance) || hasTools(options)) {
    const remedy = 'Write extractTools(first).merge(extractTools(second)).';
    throw new ToolwrightError('not_a_tool', `extractTools takes one instance. ${remedy}`);
  }
  const prototype = Object.getPrototypeOf(Object(instance)) as object;
  let blueprint = blueprints.get(prototype);
  if (!blueprint) {
    const methods = toolMethodsOf(prototype);
    if (methods.length === 0) throw noTools(instance);
    blueprints.set(prototype, (blueprint = toBlueprint(prototype, methods, captureSite(extractTools))));
  }
  return withPrefix(blueprint(instance), prefix);
}

/** As `extractTools`, for an integration that calls the methods in a way of its own. Nothing is cached. */
export function extractAdapted(instance: object, adaptation: Adaptation): ToolRegistry {
  const prototype = Object.getPrototypeOf(instance) as object;
  const methods = toolMethodsOf(prototype, adaptation.listing);
  return toBlueprint(prototype, methods, captureSite(extractAdapted), adaptation)(instance);
}
