import type { Constructor } from '../core/json.js';
import { guidanceOf } from '../decorators/index.js';
import type { Guidance } from '../index.js';
import type { Instances, Wrapper } from './instances.js';

/** A provider's guidance, written by the instance that would serve the caller. With no caller, a scoped one has none. */
export function providerGuidance(toolset: Constructor, wrapper: Wrapper, instances: Instances): Guidance | undefined {
  return guidanceOf(toolset.prototype as object)?.((ctx, { request }) => {
    const owner = request ?? (wrapper.isDependencyTreeStatic() ? ctx : undefined);
    return owner && instances.get(wrapper, owner);
  });
}
