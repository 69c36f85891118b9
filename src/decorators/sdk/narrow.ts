import { ToolwrightError } from '../../core/errors.js';
import { isRecord } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import { nearest } from '../../core/nearest.js';
import { branchesOf, fieldOf, mayBeObject, namesIn } from '../../schema/branches.js';
import { faultInOmit } from '../../schema/omit.js';
import type { SdkSchema } from '../../schema/sdk-method.js';
import { stepsOf } from '../../schema/shape.js';
import { distinct, inlineRef, typesOf, unionOf } from '../../schema/subschemas.js';

type Option = 'pickInput' | 'omitInput' | 'inject' | 'pick';
export type Paths = Partial<Record<Option, readonly string[] | undefined>>;

interface Rule {
  option: Option;
  path: string;
  steps: string[];
}

const MOST_LISTED = 20;

const picks = ({ option }: Rule) => option.startsWith('pick');
const injects = ({ option }: Rule) => option === 'inject';
const fieldsOf = (node: SdkSchema): SdkSchema[] =>
  node.anyOf?.flatMap(fieldsOf) ?? Object.values(node.properties ?? {});
const hasWithheld = (node: SdkSchema) => fieldsOf(node).some(({ withheld }) => withheld);
const isEmpty = (node: SdkSchema): boolean => node.anyOf?.every(isEmpty) ?? (!!node.properties && !namesIn(node)[0]);
const isList = (node: SdkSchema) => typesOf(node).includes('array') || !!node.items;
const listing = (node: SdkSchema) =>
  namesIn(node)
    .filter((key) => !node.properties?.[key]?.withheld)
    .join();

/** Cuts a type down by paths, in which a list takes no step. A part of a union that cannot follow them is left out. */
export class Narrowing {
  /** The paths of the lists that an injected path goes through. */
  readonly #lists = new Set<string>();
  readonly #rules: Rule[];
  readonly #unmatched: Map<Rule, string[]>;
  /** The objects that have lost a field, by the names of their fields. */
  readonly #cut = new Map<string, Rule>();
  #fault?: string;

  constructor(
    private readonly $defs: Record<string, SdkSchema> | undefined,
    private readonly paths: Paths,
    private readonly origin: string,
  ) {
    this.#rules = (Object.keys(paths) as Option[]).flatMap((option) =>
      (paths[option] ?? []).map((path) => ({ option, path, steps: stepsOf(path) })),
    );
    this.#unmatched = new Map(this.#rules.map((rule) => [rule, []]));
  }

  /** Narrows the alternatives of one value, each with the definitions that it still needs. At least one is left. */
  apply(types: SdkSchema[]): (SdkSchema | undefined)[] {
    const isPicked = !!(this.paths.pick ?? this.paths.pickInput);
    const narrowed = types.map((type) => this.#visit(type, this.#rules, [], isPicked));
    for (const [{ option, path, steps }, names] of this.#unmatched) {
      const guess = steps.flatMap((step) => (names.includes(step) ? [] : (nearest(step, distinct(names)) ?? [])))[0];
      const remedy = guess
        ? `Did you mean "${guess}"?`
        : `Start from ${distinct(names).slice(0, MOST_LISTED).join(', ') || 'a field'}.`;
      this.#refuse(`${option} names "${path}", which the type does not have. ${remedy}`, option);
    }
    if (!narrowed.some(Boolean)) this.#refuse(this.#fault ?? 'no overload has all the injected paths.');
    const complete = narrowed.map((type) => type && this.#withDefinitions(type));
    const lost = this.paths.pickInput?.find((path) => complete.every((type) => !type || faultInOmit(path, type)));
    if (lost !== undefined) this.#refuse(`pickInput names "${lost}", but ${this.#fault ?? 'nothing is left of it.'}`);
    return complete;
  }

  /** A model's arguments, with each injected value at its path. */
  fill(args: unknown, injected: Record<string, unknown> = {}): unknown {
    return Object.entries(injected).reduce(
      (holder, [path, value]) => this.#filled(holder, stepsOf(path), 0, value),
      args,
    );
  }

  #filled(holder: unknown, steps: string[], depth: number, value: unknown): unknown {
    const key = steps[depth];
    if (key === undefined) return value;
    if (Array.isArray(holder)) return holder.map((item) => this.#filled(item, steps, depth, value));
    if (holder == null && this.#lists.has(steps.slice(0, depth).join('.'))) return undefined;
    const fields = isRecord(holder) ? holder : {};
    const inner = this.#filled(Object.hasOwn(fields, key) ? fields[key] : undefined, steps, depth + 1, value);
    return inner === undefined ? fields : { ...fields, [key]: inner };
  }

  #refuse(cause: string, option?: Option): never {
    throw new ToolwrightError(option === 'inject' ? 'invalid_inject' : 'invalid_option', `${this.origin}: ${cause}`);
  }

  #visit(given: SdkSchema, rules: Rule[], at: string[], isPicked: boolean, refs: string[] = []): SdkSchema | undefined {
    if (at.length > 0 && !isPicked && rules.length === 0 && !hasWithheld(given)) return given;
    if (given.$ref && refs.includes(given.$ref)) return undefined;
    const root = { $defs: this.$defs };
    const whole = inlineRef(given, root);
    // A schema that was written by hand may keep the fields that its branches share beside them.
    const isMixed = whole.allOf ?? whole.oneOf ?? (whole.anyOf && (whole.properties ?? whole.required));
    const { anyOf, ...node }: SdkSchema = isMixed ? { anyOf: branchesOf(whole, root) } : whole;
    const inner = (child: SdkSchema) => this.#visit(child, rules, at, isPicked, [...refs, given.$ref ?? '']);
    if (anyOf) {
      const branches = distinct(anyOf.flatMap<SdkSchema>((branch) => inner(branch) ?? []));
      return branches.length > 0 ? unionOf(branches, node) : undefined;
    }
    if (isList(node)) {
      const items = node.prefixItems ? undefined : inner(node.items === false ? {} : (node.items ?? {}));
      return items && { ...node, items };
    }
    if (mayBeObject(node)) return this.#object(node, rules, at, isPicked);
    // A value such as `true` or `''` would stand for all the fields at once.
    return (this.paths.pick ?? (!isPicked && rules.length === 0)) ? node : undefined;
  }

  #object(node: SdkSchema, rules: Rule[], at: string[], isPicked: boolean): SdkSchema | undefined {
    const depth = at.length;
    const properties: Record<string, SdkSchema> = {};
    let isPossible = true;
    for (const rule of rules) this.#unmatched.get(rule)?.push(...namesIn(node));
    for (const key of new Set([...namesIn(node), ...rules.flatMap(({ steps }) => steps[depth] ?? [])])) {
      const here = rules.filter(({ steps }) => steps[depth] === key);
      const [found]: SdkSchema[] = key === '__proto__' ? [] : fieldOf(node, key);
      if (!found) {
        isPossible &&= !here.some(injects);
        continue;
      }
      const { withheld, doubtful, optionNames, ...field } = found;
      const path = [...at, key].join('.');
      const ending = here.filter(({ steps }) => steps.length === depth + 1);
      const below = here.filter((rule) => !ending.includes(rule));
      const isWithheld = !!withheld && !(doubtful && here.some(picks));
      if (isWithheld && here.some(picks)) this.#refuse(`"${path}" is not the model's to set: ${withheld}. Inject it.`);
      for (const rule of isWithheld ? here : ending) {
        const next = rule.steps[depth + 1];
        if (next && optionNames?.includes(next) === false) this.#unmatched.get(rule)?.push(...optionNames);
        else this.#unmatched.delete(rule);
      }
      const cutBy = ending.find((rule) => !picks(rule));
      if (cutBy && listing(node)) this.#cut.set(listing(node), cutBy);

      const isShown = !isWithheld && !cutBy && (!isPicked || here.some(picks));
      const isVisited = isShown || (!isWithheld && !cutBy && below.length > 0);
      const picksBelow = !isShown || (isPicked && !ending.some(picks));
      const child = isVisited ? this.#visit(field, below, [...at, key], picksBelow) : undefined;
      if (child && (child.anyOf ?? [child]).every(isList)) this.#lists.add(path);
      const isFilled = here.some(injects) && (!isVisited || (!!child && isEmpty(child)));
      if (child && isShown && !isFilled) properties[key] = child;
      else if (!isFilled && !this.paths.pick && (here.some(injects) || node.required?.includes(key))) {
        isPossible = false;
        const remedy = `Inject it${withheld && !doubtful ? '' : ', or show it with pickInput'}.`;
        this.#fault ??= `the method needs "${path}", which the model cannot give: ${withheld ?? 'it is left out'}. ${remedy}`;
      }
    }
    if (!isPossible) return undefined;
    // An open map is closed, since a key of the model's could be another spelling of one that it may not set.
    const { patternProperties, required = [], ...rest } = node;
    const needed = required.filter((key) => Object.hasOwn(properties, key));
    return { ...rest, type: 'object', properties, ...(needed[0] && { required: needed }), additionalProperties: false };
  }

  #withDefinitions(type: SdkSchema): SdkSchema {
    const used = new Map<string, SdkSchema>();
    const collect = (node: SdkSchema): SdkSchema => {
      if (node.$ref) used.set(node.$ref.slice('#/$defs/'.length), inlineRef(node, { $defs: this.$defs }));
      return mapSubschemas(node, collect);
    };
    collect(type);
    for (const [name, definition] of used) {
      collect(definition);
      const rule = (definition.anyOf ?? [definition]).map((it) => this.#cut.get(listing(it))).find(Boolean);
      if (!rule) continue;
      const cause = `${rule.option} names "${rule.path}", but the model could still set it in each nested ${name}.`;
      this.#refuse(`${cause} Name the fields that it needs with pickInput.`, rule.option);
    }
    return used.size > 0 ? { ...type, $defs: Object.fromEntries(used) } : type;
  }
}
