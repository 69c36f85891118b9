import { nearest } from '../core/nearest.js';
import type { Issue } from '../core/tool.js';
import { formatPath } from './issues.js';
import { certainReads } from './parameter-list.js';
import { SchemaShape, type Shape } from './shape.js';

/** Words the fault of a check that reads a name which an object of this shape does not have. */
export function describeUnknownRead(path: Issue['path'], holder: Shape): string {
  const names = holder instanceof SchemaShape ? [...holder.names] : [];
  const read = String(path.at(-1));
  const related = names.find((name) => name !== read && (name.startsWith(read) || read.startsWith(name)));
  const guess =
    nearest(
      read,
      names.filter((name) => name !== read),
    ) ?? related;
  const shared = `A check that serves several tools can test '${read}' in args first.`;
  return `reads "${formatPath(path)}", which the tool does not take. ${guess ? `Did you mean "${guess}"? ` : ''}${shared}`;
}

/** Finds in a predicate's text a name that it is sure to read, and that the arguments do not have. */
export function faultInPredicate(code: string, args: Shape, injected: readonly string[]): string | undefined {
  for (const path of certainReads(code)) {
    let shape = args;
    for (const key of injected.includes(String(path[0])) ? [] : path) {
      const isList = shape instanceof SchemaShape && shape.arrays.length > 0;
      const next = typeof key === 'number' ? shape.item(key) : shape.field(key);
      if (isList && typeof key === 'string') break;
      if (!next) return `needsApproval ${describeUnknownRead(path, shape)}`;
      shape = next;
    }
  }
  return undefined;
}
