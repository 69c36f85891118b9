import type { Constructor } from '../../core/json.js';
import { listMethods, type Listing } from '../../decorators/index.js';
import type { ToolOptions } from '../../index.js';
import { witnessResults } from './result.js';

/** By handler: its description, the options of `@tool`, or `true` where `@ApiOperation` or JSDoc describes it. */
export type RouteChoice<C> = { [Name in keyof C]?: true | string | ToolOptions };

/** Some handlers of a controller, for `tools`. */
export interface ChosenRoutes {
  toolset: Constructor;
  /** @internal */
  listing?: Listing;
}

/**
 * Makes tools of the named handlers, and of no others, without editing their controller. Write the names in the call
 * itself or in a constant, where `toolwright generate` can read them.
 *
 * @example
 * const tools = [routeTools(UsersController, { findAll: 'List users.', remove: { needsApproval: true } })];
 */
export function routeTools<C extends object>(controller: Constructor<C>, handlers: RouteChoice<C>): ChosenRoutes {
  const listing = listMethods(controller, handlers, routeTools);
  witnessResults(controller, listing.keys());
  return { toolset: controller, listing };
}
