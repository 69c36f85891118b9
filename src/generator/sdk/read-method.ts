import { mapSubschemas, mapValues } from '../../core/map-subschemas.js';
import type { SdkMethod, SdkParameter, SdkSchema } from '../../schema/sdk-method.js';
import { inlineRef } from '../../schema/subschemas.js';
import { isPlainClass } from '../classes.js';
import { defaultAsNote } from '../code-defaults.js';
import { methodCommentOf } from '../comments.js';
import { NotJson, Unrepresentable, ts } from '../compiler.js';
import { parameterNames } from '../parameter-names.js';
import { ReturnTypeReader } from '../read-return-type.js';
import { type Slot, definitionsOf, finish, readParameter, slotsOf } from '../read-signature.js';
import { TypeReader } from '../type-reader.js';
import { scopeInside } from '../written-type.js';
import {
  hasOptionFields,
  isOptionsParameter,
  markAddress,
  markDoubtful,
  markOptions,
  optionsSchema,
} from './request-options.js';

/** Prisma's `SelectSubset<T, Args>` and its like take whatever `T` may be. They are only there to work out the result. */
function withoutInference(slot: Slot, { typeParameters }: ts.Signature): Slot {
  const [, name] = /^(?:\w+\.)*(?:\w*Subset\w*|Exact)<\s*(\w+),/.exec(slot.declaration?.type?.getText() ?? '') ?? [];
  const type = typeParameters?.find(({ symbol }) => symbol.name === name)?.getConstraint();
  return type ? { ...slot, type, declaration: undefined } : slot;
}

/** A default that an API documents is never sent: in an update, it would overwrite what is there. */
const withoutDefaults = (schema: SdkSchema): SdkSchema => mapSubschemas(defaultAsNote(schema), withoutDefaults);

/** Reads every overload of a method, or of a property that holds a function. */
export function readSdkMethod(checker: ts.TypeChecker, owner: ts.Type, method: ts.Symbol): SdkMethod | undefined {
  const signatures = checker.getNonNullableType(checker.getTypeOfSymbol(method)).getCallSignatures();
  if (signatures.length === 0) return undefined;
  const reader = new TypeReader(
    checker,
    (declaration) => {
      if (isPlainClass(checker, declaration)) return undefined;
      throw new NotJson('only its library can make an instance of this class.');
    },
    true,
  );
  const scope = scopeInside(checker, owner);
  const commentsOf = (...nodes: (ts.Node | undefined)[]) =>
    [...nodes, ...(method.declarations ?? [])].flatMap((node) => (node ? [methodCommentOf(node)] : []));
  let [sendsRequests, followsArguments] = [false, false] as [boolean, boolean];

  function readOverload(signature: ts.Signature): SdkParameter[] {
    const comment = commentsOf(signature.declaration).find((it) => it.parameters.size > 0) ?? { parameters: new Map() };
    const declared = signature.parameters.flatMap((parameter) => slotsOf(checker, parameter));
    const slots = declared.map((slot) => withoutInference(slot, signature));
    followsArguments ||= slots.some((slot, index) => slot !== declared[index]);
    const named = [...parameterNames(slots, slots, comment)].map(([slot, name], index) => {
      const type = checker.getBaseConstraintOfType(slot.type) ?? slot.type;
      return { slot: { ...slot, name }, type, isOptions: isOptionsParameter(name, type, index) };
    });
    const hasOwnPlace = named.some(({ isOptions, type }) => isOptions && hasOptionFields(type));
    sendsRequests ||= named.some(({ isOptions, type }) => isOptions || hasOptionFields(type));

    function read(slot: Slot & { name: string }, type: ts.Type): SdkSchema {
      const mark = (node: SdkSchema): SdkSchema => {
        const { anyOf, ...own } = node.$ref ? finish(inlineRef(node, { $defs: reader.$defs })) : node;
        if (!anyOf)
          return slot.rest && own.items
            ? { ...own, items: mark(own.items) }
            : markOptions(checker, own, type, hasOwnPlace);
        const branches = anyOf.map(mark);
        const shown = branches.filter(({ withheld }) => !withheld);
        return shown.length > 0 ? { ...own, anyOf: shown } : { ...branches[0] };
      };
      try {
        const schema = reader.attempt(() => finish(readParameter(reader, slot, comment, scope)));
        if (JSON.stringify(schema).includes('"$generic"')) return { withheld: 'its type depends on a type parameter' };
        const marked = withoutDefaults(mark(schema));
        if (slot.rest && marked.items && marked.items.withheld) return marked.items;
        return marked.withheld ? marked : markDoubtful(slot.name, marked, false);
      } catch (error) {
        if (!(error instanceof Unrepresentable)) throw error;
        return { withheld: error.describe().replace(/\.( [^]*)?$/, '') };
      }
    }
    return named.map(({ slot, type, isOptions }) => {
      const { name, optional, rest } = slot;
      return { name, optional, rest, schema: isOptions ? optionsSchema(type) : read(slot, type) };
    });
  }

  const overloads = signatures.map(readOverload);
  if (sendsRequests) for (const [first] of overloads) if (first) first.schema = markAddress(first.name, first.schema);
  const $defs = definitionsOf(reader);
  return {
    summary: commentsOf(...signatures.map((it) => it.declaration)).find((it) => it.summary)?.summary,
    overloads,
    $defs: $defs && mapValues($defs, withoutDefaults),
    ...(followsArguments
      ? { followsArguments }
      : { returnType: new ReturnTypeReader(checker, []).readRoot(signatures.map((it) => it.getReturnType())) }),
    sendsRequests,
  };
}
