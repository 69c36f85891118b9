import * as common from '@nestjs/common';
import { PIPES_METADATA } from '@nestjs/common/constants.js';
import { ToolwrightError } from '../../core/errors.js';
import type { Constructor } from '../../core/json.js';
import { WireTypes, inlineRef, inputOfStandard, isDto, typesOf, withoutNull } from '../../schema/index.js';
import type { Leniency, MethodSignature, TypeSchema } from '../../schema/index.js';
import type { ClientParameter, Route, Slot } from './route.js';
import { documented } from './swagger.js';

const ID: TypeSchema = { type: ['string', 'integer'] };
const NEST_PIPES = Object.entries(common).flatMap(([name, value]) => (name.endsWith('Pipe') ? [value] : []));

const isPipe = (pipe: object, Pipe: unknown) => pipe === Pipe || pipe instanceof (Pipe as Constructor);
const isObject = (type: TypeSchema): boolean =>
  type.$ref !== undefined || typesOf(type).includes('object') || !!type.anyOf?.some(isObject);
const isUnknown = (type: TypeSchema) => !(type.type ?? type.anyOf ?? type.$ref ?? type.enum ?? type.const);

function leniencyOf(pipes: object[]): Leniency {
  const all = pipes.map((pipe) => (pipe as { validatorOptions?: common.ValidationPipeOptions }).validatorOptions);
  return {
    groups: all.some((options) => options?.groups?.length),
    skipsMissing: all.some((options) => options?.skipMissingProperties ?? options?.skipUndefinedProperties),
  };
}

/** A parameter's type is what its pipes give. Where they exchange an id for a record, the client sends the id. */
function beforePipes(type: TypeSchema, { part, key, pipes }: ClientParameter): TypeSchema {
  if (key === undefined) return isUnknown(type) ? { ...type, type: 'object' } : type;
  const notes = type.description && !isObject(type) ? { description: type.description } : {};
  const hasOwnPipe = pipes.some((pipe) => !NEST_PIPES.some((Pipe) => isPipe(pipe, Pipe)));
  const mayBeId = part === 'path' || (hasOwnPipe && (part === 'query' || /(^i|[_-]i|I)[dD]s?$/.test(key)));
  if (mayBeId && (isObject(type) || isUnknown(type))) return { ...ID, ...notes };
  if (mayBeId && type.items && isObject(type.items)) return { type: 'array', items: ID, ...notes };
  if (pipes.some((pipe) => isPipe(pipe, common.ParseIntPipe))) return { ...type, type: 'integer' };
  return part === 'query' && isUnknown(type)
    ? { ...type, type: ['string', 'number', 'boolean', 'array'], items: { type: 'string' } }
    : type;
}

/** Reads a handler's signature as the path values, query and body that a client sends. */
class Reader {
  readonly types: WireTypes;
  readonly #root: TypeSchema;

  constructor(
    private readonly route: Route,
    private readonly signature: MethodSignature,
  ) {
    this.types = new WireTypes((this.#root = { $defs: signature.$defs }));
  }

  slotsOf(parameter: ClientParameter): Slot[] {
    const { index, part, key, pipes } = parameter;
    const { name = part, schema, optional, defaulted = [] } = this.signature.parameters[index] ?? {};
    const { controller, handler } = this.route;
    const shared = [controller, handler].flatMap((it) => (this.route.read(PIPES_METADATA, it) ?? []) as object[]);
    const emitted = this.#emitted(index);
    const source: TypeSchema = schema ? inlineRef(schema, this.#root) : isDto(emitted) ? { instanceOf: emitted } : {};
    const standard = inputOfStandard(parameter.schema ?? (emitted as { schema?: unknown } | undefined)?.schema);
    const own = this.types.of(standard ?? source, leniencyOf([...shared, ...pipes]));
    const type = beforePipes(own, parameter);
    const fields = Object.entries(type.properties ?? {});
    if (part === 'path' && key === undefined) {
      return fields.map(([key, field]) => ({ name: key, part, key, schema: withoutNull(field) }));
    }

    const hasDefault = this.types.defaulted.has(own) || pipes.some((pipe) => isPipe(pipe, common.DefaultValuePipe));
    const inner = fields.flatMap(([field, schema]) => (this.types.defaulted.has(schema) ? [[field]] : []));
    const isLenient = pipes.some((pipe) => (pipe as { options?: { optional?: boolean } }).options?.optional);
    const mayBeEmpty = key === undefined && type.type === 'object' && !type.required?.length;
    // Nothing but a pipe makes a client send a query value, or one of no type, whatever the signature says.
    const mayLack = mayBeEmpty || (key !== undefined && pipes.length === 0 && (part === 'query' || isUnknown(type)));
    return [
      {
        name: key ?? (/^[\w$]+$/.test(name) && name !== 'args' ? name : part),
        part,
        key,
        schema: part === 'body' ? type : withoutNulls(type),
        ...((!!optional || hasDefault || isLenient || mayLack) && { optional: true }),
        defaulted: [...defaulted, ...(hasDefault ? [[]] : []), ...inner],
        declared: { name, Class: source.instanceOf },
      },
    ];
  }

  /** Where the source cannot give a type, a DTO's own decorators still can. */
  #emitted(index: number): unknown {
    const { controller, name } = this.route;
    const types: unknown = Reflect.getMetadata('design:paramtypes', controller.prototype as object, name);
    return (types as unknown[] | undefined)?.[index];
  }
}

/** A URL has no way to say null. */
function withoutNulls(type: TypeSchema): TypeSchema {
  const fields = Object.entries(type.properties ?? {}).map(([key, field]) => [key, withoutNull(field)] as const);
  return { ...withoutNull(type), ...(type.properties && { properties: Object.fromEntries(fields) }) };
}

/** One for each value in the route's paths, whether or not the handler takes it: its guards and middleware may. */
function pathSlots(route: Route, declared: Slot[]): Slot[] {
  const templates = route.templates();
  return [...new Set(templates.flatMap(({ names }) => names))].map((key): Slot => {
    const own = declared.find((slot) => slot.part === 'path' && slot.key === key);
    const isOptional = templates.some(({ names }) => !names.includes(key));
    const schema = own && !isUnknown(own.schema) ? own.schema : ID;
    return { ...own, name: key, part: 'path', key, schema, optional: isOptional || undefined };
  });
}

/** @param injected The names in `inject`, which may be the handler's own for a parameter. */
export function slotsOf(route: Route, signature: MethodSignature, injected: string[]) {
  const context = signature.parameters.find(({ context }, index) => context && !route.decorated.has(index));
  if (context) {
    const remedy = 'Fill it with a parameter decorator that returns getToolContext(context).';
    throw new ToolwrightError(
      'unsupported_route',
      `${route.origin}(${context.name}): Nest would not pass it. ${remedy}`,
    );
  }
  const reader = new Reader(route, signature);
  const declared = route.parameters.flatMap((parameter) => reader.slotsOf(parameter));
  const others = declared.filter(({ part }) => part !== 'path');
  const slots: Slot[] = [];
  for (const slot of documented(route, [...pathSlots(route, declared), ...others], reader.types)) {
    const isAlike = (other: Slot) => other.part === slot.part;
    // Two arguments for one place could disagree, and then only one of them would be sent.
    const isCovered = others.some((it) => isAlike(it) && !it.key && !!slot.key && !!it.schema.properties?.[slot.key]);
    if (isCovered || slots.some((other) => isAlike(other) && other.key === slot.key && isSameValue(other, slot)))
      continue;
    const name = slot.declared && injected.includes(slot.declared.name) ? slot.declared.name : slot.name;
    slots.push({ ...slot, name: slots.some((other) => other.name === name) ? `${slot.part}_${name}` : name });
  }
  const { $defs } = reader.types;
  return { slots, $defs: Object.keys($defs).length > 0 ? $defs : undefined };
}

/** A handler may take its query as several objects, such as a filter and a page. */
const isSameValue = (a: Slot, b: Slot) => a.key !== undefined || JSON.stringify(a.schema) === JSON.stringify(b.schema);
