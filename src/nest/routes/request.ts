import type { ApplicationConfig } from '@nestjs/core';
import { ToolError } from '../../core/errors.js';
import { isRecord, type Constructor } from '../../core/json.js';
import { formatIssues } from '../../schema/index.js';
import type { RouteRequest } from './in-process.js';
import { queryText } from './query.js';
import type { Part, Route, Slot } from './route.js';
import { fill, type Template } from './template.js';

type Values = Record<string, unknown>;

function badArgument(name: string, message: string): ToolError {
  const faults = formatIssues([{ path: [name], message }], 'arguments');
  return new ToolError(`It did not run. Fix these arguments and call it again:\n${faults}`, {
    code: 'invalid_arguments',
  });
}

/** Writes the requests of one route, once the application's configuration is settled. */
export class RequestWriter {
  readonly #templates: Template[];
  readonly #headers: Record<string, string>;
  readonly #queryClasses: Constructor[];
  readonly #hasBody: boolean;

  /** @param slots With none, the tool has a schema of its own, and its one parameter is the arguments. */
  constructor(
    private readonly route: Route,
    private readonly slots: Slot[] | undefined,
    config: ApplicationConfig,
    private readonly readsBrackets: (method: string, path: string) => boolean,
  ) {
    this.#templates = route.templates(config).sort((a, b) => b.names.length - a.names.length);
    this.#headers = { accept: 'application/json', ...route.versionHeaders(config) };
    const queries = slots?.filter(({ part, key }) => part === 'query' && !key) ?? [];
    this.#queryClasses = queries.flatMap(({ declared }) => declared?.Class ?? []);
    this.#hasBody = slots?.some(({ part }) => part === 'body') ?? !/^(GET|HEAD|DELETE)$/.test(route.method);
  }

  /** @param otherwise Gives a path value that is no argument, such as one in the global prefix. */
  write(parameters: unknown[], otherwise: (name: string, isArgument: boolean) => unknown): RouteRequest {
    const { path, query, body } = this.slots ? this.#bySlots(this.slots, parameters) : this.#byNames(parameters[0]);
    const given = path as Values;
    const isArgument = (name: string) => this.slots?.some(({ part, key }) => part === 'path' && key === name) ?? false;
    const valueOf = (name: string) => given[name] ?? otherwise(name, isArgument(name));
    const fitting = this.#templates.filter(({ names }) => Object.keys(given).every((name) => names.includes(name)));
    const template = fitting.find(({ names }) => names.every((name) => valueOf(name) !== undefined)) ?? fitting.at(-1);
    if (!template) throw badArgument(Object.keys(given).join(', '), 'cannot be given together');
    const filled = fill(template, valueOf);
    if (typeof filled !== 'string') throw badArgument(filled.unsendable, 'cannot stand in the path of a URL');

    const text = this.#hasBody ? JSON.stringify(body) : undefined;
    const content = text && { 'content-type': 'application/json', 'content-length': String(Buffer.byteLength(text)) };
    const method = this.route.method === 'ALL' ? (text ? 'POST' : 'GET') : this.route.method;
    const write = (values: Values) => queryText(values, () => this.readsBrackets(method, filled), this.#queryClasses);
    // A write must not take "none of them" for "no filter".
    const isLost = ([key, value]: [string, unknown]) => Array.isArray(value) && !write({ [key]: value });
    const lost = method === 'GET' ? undefined : Object.entries(query as Values).find(isLost);
    if (lost) throw badArgument(lost[0], 'cannot be empty, since a URL has no way to say that');
    return {
      method,
      url: filled + write(query as Values),
      headers: { ...this.#headers, ...content },
      body: text,
    };
  }

  #bySlots(slots: Slot[], parameters: unknown[]): Record<Part, unknown> {
    const parts: Record<Part, unknown> = { path: {}, query: {}, body: {} };
    for (const [index, { name, part, key }] of slots.entries()) {
      const value = parameters[index];
      if (value === undefined) continue;
      const added = key === undefined ? value : { [key]: value };
      const before = parts[part];
      if (!isRecord(added) || !isRecord(before)) parts[part] = added;
      else {
        const twice = Object.keys(added).find(
          (field) => Object.hasOwn(before, field) && before[field] !== added[field],
        );
        if (twice !== undefined) throw badArgument(name, `gives "${twice}" a second value`);
        parts[part] = { ...before, ...added };
      }
    }
    return parts;
  }

  #byNames(args: unknown): Record<Part, unknown> {
    const entries = Object.entries((args ?? {}) as Values).filter(([, value]) => value !== undefined);
    const isInPath = (key: string) => this.#templates.some(({ names }) => names.includes(key));
    const path = Object.fromEntries(entries.filter(([key]) => isInPath(key)));
    const rest = Object.fromEntries(entries.filter(([key]) => !isInPath(key)));
    return this.#hasBody ? { path, query: {}, body: rest } : { path, query: rest, body: {} };
  }
}
