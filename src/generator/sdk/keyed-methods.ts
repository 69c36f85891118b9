import { type SdkMethods, sdkKey } from '../../schema/sdk-method.js';
import { placeOf } from '../stored-methods.js';
import type { FoundCall } from './calls.js';

/** The methods of all calls, under the keys by which compiled code finds them. */
export function keyedMethods(calls: FoundCall[]): { methods: SdkMethods; errors: string[] } {
  const errors = calls.flatMap((call) => call.errors);
  const methods: SdkMethods = {};
  const places = new Map<string, string>();
  for (const { node, methods: listed, prefix } of calls) {
    const place = placeOf(node);
    if (prefix === undefined) errors.push(`${place}: the prefix is not a literal. Write it out.`);
    for (const [name, method] of Object.entries(listed)) {
      const key = sdkKey(prefix ?? '', name);
      const other = places.get(key);
      if (!other) {
        places.set(key, place);
        methods[key] = method;
      } else if (JSON.stringify(methods[key]) !== JSON.stringify(method)) {
        errors.push(`${place}: another "${name}" is listed at ${other}. Give each toolsFrom its own prefix.`);
      }
    }
  }
  return { methods, errors };
}
