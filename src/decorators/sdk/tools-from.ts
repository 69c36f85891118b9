import { ToolwrightError } from '../../core/errors.js';
import type { Tool } from '../../core/tool.js';
import { executing } from '../../registry/confine.js';
import { defineTool } from '../../registry/define-tool.js';
import { ToolRegistry } from '../../registry/tool-registry.js';
import type { SdkMethod, SdkMethods } from '../../schema/sdk-method.js';
import { captureSite } from '../tool.js';
import { rethrowForModel } from './failure.js';
import { findMethod, methodIn } from './find-methods.js';
import { sdkInput } from './input.js';
import { checkOptions, type SdkToolOptions } from './options.js';
import { sdkResult, shownType } from './result.js';

declare global {
  /** A module from `toolwright generate` adds a check here for each method that `toolsFrom` lists. */
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unused-vars -- filled by merging.
  interface ToolwrightGenerated<Method> {}
}

type MethodName<T> = string &
  { [K in keyof T]-?: NonNullable<T[K]> extends (...parameters: never) => unknown ? K : never }[keyof T];

/* eslint-disable @typescript-eslint/no-generated-empty-object-type -- it is empty until a module is generated. */
/** `true` if the generated schemas fit the method, a message if they do not, and `never` if there are none. */
type Verdict<Method, Key extends string> = ToolwrightGenerated<Method>[Extract<
  keyof ToolwrightGenerated<Method>,
  `${Key} ${string}`
>];
/* eslint-enable @typescript-eslint/no-generated-empty-object-type */

type SdkChoice<Generated> = [Generated] extends [never]
  ? true | string | SdkToolOptions
  : true extends Generated
    ? true | string | SdkToolOptions
    : { stale: Generated };

/** The plugin's text is parsed once, though `toolsFrom` may be called for each request. */
const parsed = new Map<string, SdkMethods>();

function toTool(object: object, name: string, method: SdkMethod, given: SdkToolOptions, origin: string): Tool {
  checkOptions(given, origin);
  const { pickInput, omitInput, pick, ...options } = given;
  const { returnType, omit } = sdkResult(method, given, origin);
  return {
    ...defineTool({
      origin,
      options: { name, ...options, description: options.description ?? method.summary, omit },
      input: sdkInput(
        method,
        { pickInput, omitInput, inject: Object.keys(options.inject ?? {}) },
        { name, origin, readOnly: options.readOnly },
      ),
      signature: { returnType },
    }),
    expectedOutput: shownType(method.returnType, returnType, { pick, omit }),
    // A list that is both a promise and an iterator is awaited, which gives one page.
    execute: executing(async (parameters) => {
      try {
        return await Reflect.apply(Reflect.get(object, name) as () => unknown, object, parameters);
      } catch (error) {
        if (options.onError) throw error;
        return rethrowForModel(error);
      }
    }),
  };
}

/**
 * Makes tools of the listed methods of an object that you cannot edit, such as an SDK's client. Its own declarations
 * and comments are the schemas and descriptions. Request options are never the model's to set.
 *
 * @param methods For each method: `true`, a description or options.
 * @example
 * const tools = toolsFrom(stripe.refunds, { create: { needsApproval: true }, list: { readOnly: true } });
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it is inferred from the keys.
export function toolsFrom<T extends object, Name extends MethodName<T>, const Prefix extends string = ''>(
  object: T,
  methods: { [K in Name]: SdkChoice<Verdict<T[K], `${Prefix}.${K}`>> },
  options?: { prefix?: Prefix },
): ToolRegistry;
/** @param embedded What a build plugin read of the methods. */
export function toolsFrom(
  object: object,
  methods: Record<string, unknown>,
  { prefix = '' }: { prefix?: string } = {},
  embedded?: string,
): ToolRegistry {
  const site = captureSite(toolsFrom);
  if (embedded && !parsed.has(embedded)) parsed.set(embedded, JSON.parse(embedded) as SdkMethods);
  const known = parsed.get(embedded ?? '');
  const chosen = Object.entries(methods).filter(([, given]) => given) as [string, true | string | SdkToolOptions][];
  const tools = chosen.map(([name, given]) => {
    const origin = `toolsFrom(${prefix && `${prefix}.`}${name})`;
    if (name in Object.prototype || typeof Reflect.get(Object(object) as object, name) !== 'function') {
      throw new ToolwrightError('not_a_tool', `${origin}: the object has no method named "${name}". Correct the name.`);
    }
    const method = known ? methodIn(known, name, origin) : findMethod(name, prefix, origin, site);
    const options = typeof given === 'object' ? given : { description: given === true ? undefined : given };
    return toTool(object, name, method, options, origin);
  });
  return new ToolRegistry(tools).prefix(prefix);
}
