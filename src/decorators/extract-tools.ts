import { ToolwrightError } from '../core/errors.js';
import type { Constructor } from '../core/json.js';
import type { Tool } from '../core/tool.js';
import { defineTool, explicitInput } from '../registry/define-tool.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { toolMethodsOf, type ToolMethod } from './declarations.js';
import { emittedSignature } from './emitted-signature.js';
import { inputOfSignature } from './signature-input.js';
import { signatureOf, type Site } from './signature-of.js';
import { captureSite } from './tool.js';

type Methods = Record<string, (...parameters: unknown[]) => unknown>;

/** A tool of a class, waiting for an instance. */
type Blueprint = (instance: object) => Tool;

/** Kept per class, so that extracting from a new instance on every request costs almost nothing. */
const blueprintsByPrototype = new WeakMap<object, Blueprint[]>();

const withDetails = (description: string, details?: string) => (details ? `${description}\n\n${details}` : description);

function toBlueprint(toolset: Constructor, toolMethod: ToolMethod, extracted: Site): Blueprint {
  const { method, options, declaredIn, site: declared } = toolMethod;
  const origin = `${toolset.name}.${method}`;
  const needsSource = !options.schema || !options.description;
  const signature = needsSource ? signatureOf(toolset, method, { declared, extracted }) : undefined;
  const definition = defineTool({
    origin,
    options: { name: method, description: signature?.summary, ...options },
    input: options.schema
      ? explicitInput(options.schema, options, origin)
      : inputOfSignature(signature ?? emittedSignature(toolMethod, origin), options, origin),
    returns: signature?.returns,
  });
  return (instance) => ({
    ...definition,
    description: withDetails(definition.description, options.details?.(instance as never)),
    source: { instance, method, toolset, declaredIn },
    // Looked up on each call, so that overrides, proxies and spies are honoured.
    execute: ({ parameters }) => Reflect.apply((instance as Methods)[method] as Methods[string], instance, parameters),
  });
}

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
export function extractTools(instance: object, { prefix }: { prefix?: string } = {}): ToolRegistry {
  const prototype = Object.getPrototypeOf(Object(instance)) as object;
  let blueprints = blueprintsByPrototype.get(prototype);
  if (!blueprints) {
    const methods = toolMethodsOf(prototype);
    if (methods.length === 0) throw noTools(instance);
    const site = captureSite(extractTools);
    const enabled = methods.filter(({ options }) => options.enabled !== false);
    blueprints = enabled.map((method) => toBlueprint(prototype.constructor as Constructor, method, site));
    blueprintsByPrototype.set(prototype, blueprints);
  }
  const registry = new ToolRegistry(blueprints.map((blueprint) => blueprint(instance)));
  return prefix ? registry.prefix(prefix) : registry;
}
