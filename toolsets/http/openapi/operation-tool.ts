import type { JsonObject, JsonSchema } from '../../../src/core/json.js';
import type { AnyContext } from '../../../src/core/tool.js';
import { Narrowing } from '../../../src/decorators/sdk/narrow.js';
import { checkOptions } from '../../../src/decorators/sdk/options.js';
import { ToolwrightError, createFunctionTool, type SdkToolOptions, type Tool } from '../../../src/index.js';
import { toCanonical } from '../../../src/schema/canonical.js';
import { hasLongInteger, withBigints, withLongIntegers } from './long-integers.js';

/** A tool that takes an operation's arguments, less those that its options keep from the model, and sends them whole. */
export function operationTool(
  { origin, schema, returnType }: { origin: string; schema: JsonSchema; returnType: JsonSchema | undefined },
  given: SdkToolOptions & { description: string },
  send: (args: JsonObject, ctx: AnyContext) => unknown,
): Tool {
  checkOptions(given, origin);
  const { pickInput, omitInput, pick, ...options } = given;
  const inject = options.inject && Object.keys(options.inject);
  let shown = schema;
  let run = (args: JsonObject, ctx: AnyContext) => send(withBigints(args, schema) as JsonObject, ctx);
  if (pickInput ?? omitInput ?? inject) {
    const { $defs, ...root } = toCanonical(schema, 'input');
    const narrowing = new Narrowing($defs, { pickInput, omitInput, inject }, origin);
    const [narrow] = narrowing.apply([root]);
    // An injected value arrives as a field that is named by its whole path.
    const slots = Object.fromEntries(inject?.map((path) => [path, {}]) ?? []);
    shown = { ...narrow, properties: { ...narrow?.properties, ...slots } };
    const sendWhole = run;
    run = (args, ctx) => {
      // Only a body can carry a null, and without its tenant a request may be for every tenant.
      const lost = inject?.find((path) => args[path] === null && !/^body\b/.test(path));
      if (lost) throw new ToolwrightError('invalid_inject', `${origin}: inject.${lost} must not be null.`);
      const part = (isInjected: boolean) =>
        Object.fromEntries(Object.entries(args).filter(([key]) => Object.hasOwn(slots, key) === isInjected));
      return sendWhole(narrowing.fill(part(false), part(true)) as JsonObject, ctx);
    };
  }
  const define = (takesLong: boolean) =>
    createFunctionTool(run, { ...options, schema: takesLong ? withLongIntegers(shown, true) : shown });
  const tool = define(hasLongInteger(options.examples));
  // Only a call with a long integer needs the wider check, whose faults are harder to read.
  let wide: Tool | undefined;
  return {
    ...tool,
    origin,
    ...(returnType && { returnType }),
    inputSchema: withLongIntegers(tool.inputSchema, false),
    bind: (args, ctx) => (hasLongInteger(args) ? (wide ??= define(true)) : tool).bind(args, ctx),
  };
}
