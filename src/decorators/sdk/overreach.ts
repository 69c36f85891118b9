import { isRecord, type JsonObject, type JsonSchema } from '../../core/json.js';
import type { Issue } from '../../core/tool.js';

/** What a client sends in a body or a query, and never in a URL's path. */
const TEXT = /^(body|comment|content|delimiter|description|input|message|prefix|prompt|q|query|text|title)$/i;
const CLIMBS = /(^|\/)\.\.(\/|$)/;

/** Escaping leaves these as they are, and in a URL `labels/..` is whatever holds the labels, and `labels/` all of them. */
export const pathIssues = (args: object, { required, properties }: JsonSchema, readOnly?: boolean): Issue[] =>
  Object.entries(args).flatMap(([key, value]) => {
    // Whoever may read any path may list the root.
    const mayBeRoot = readOnly && key === 'path';
    const isNeeded = required?.includes(key) && properties?.[key]?.type === 'string';
    const strays = value === null || (value === '' && !mayBeRoot) || (typeof value === 'string' && CLIMBS.test(value));
    return !TEXT.test(key) && ((isNeeded && strays) || value === '.' || value === '..')
      ? [
          {
            path: [key],
            message: `must not be ${JSON.stringify(value)}, which may name another resource${mayBeRoot ? '; the root is ""' : ''}`,
          },
        ]
      : [];
  });

const saysNothing = (value: unknown): boolean =>
  value === undefined || ((isRecord(value) || Array.isArray(value)) && Object.values(value).every(saysNothing));

/** To an ORM, a filter with no condition fits every row, and a model's `null` may be all that emptied it. */
export const filterIssues = (method: string, args: JsonObject, { properties = {} }: JsonSchema): Issue[] =>
  (/^(update|delete|remove|destroy)/.test(method) ? ['where', 'filter'] : [])
    .filter((key) => key in properties && saysNothing(args[key]))
    .map((key) => ({ path: [key], message: 'must have a condition with a value, or the call would reach every row' }));
