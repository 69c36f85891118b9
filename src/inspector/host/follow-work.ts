import type { Tool } from '../../index.js';
import { places } from './place.js';

type Middleware = NonNullable<Tool['middleware']>[number];

/** Gives a way to learn when a tool's own code starts and ends, which its result does not tell once it is cancelled. */
export function workFollower(catchUp: () => unknown): (tool: Tool) => void {
  const follow: Middleware = async ({ tool, args, ctx }, next) => {
    const place = places.getStore();
    const { working, span, amend } = place ?? {};
    const arrived = performance.now();
    // An approver may have changed them.
    if (tool.needsApproval) amend?.({ input: JSON.stringify(args) });
    // A guard may have held the process since the call began.
    const work = Promise.resolve(catchUp()).then(() => {
      if (place) place.held = performance.now() - arrived;
      if (ctx.signal.aborted) amend?.({ outcome: 'skipped' });
      return next();
    });
    if (span) working?.set(span.id, work);
    try {
      return await work;
    } finally {
      if (span) working?.delete(span.id);
    }
  };
  // In place, since tools are also reached through nested agents and registries that the module keeps to itself.
  return (tool) => {
    const { middleware = [] } = tool;
    if (!middleware.includes(follow)) Reflect.set(tool, 'middleware', [follow, ...middleware]);
  };
}
