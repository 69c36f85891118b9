import { ToolwrightError } from '../core/errors.js';
import type { Constructor } from '../core/json.js';
import type { ToolOptions } from '../registry/tool-options.js';
import type { Listing } from './declarations.js';
import { noteToolSite } from './signature-of.js';
import { captureSite } from './tool.js';

/** @param entry The function that the application called, whose call the generator looks for. */
export function listMethods(
  toolset: Constructor | undefined,
  methods: Record<string, true | string | ToolOptions | undefined>,
  entry: (...parameters: never[]) => unknown,
): Listing {
  if (!toolset)
    throw new ToolwrightError('not_a_tool', `${entry.name} was given no class. Look for a circular import.`);
  const site = captureSite(entry);
  noteToolSite(site);
  const chosen = Object.entries(methods).filter(([, given]) => given);
  return new Map(
    chosen.map(([method, given]) => {
      if (method in Object.prototype || typeof Reflect.get(toolset.prototype as object, method) !== 'function') {
        throw new ToolwrightError('not_a_tool', `${toolset.name} has no method named "${method}". Correct the name.`);
      }
      const options = typeof given === 'object' ? given : { description: given === true ? undefined : given };
      return [method, { options, site }];
    }),
  );
}
