import { orNull } from '../schema/nullable.js';
import type { OpenSchema } from '../schema/stored-signature.js';
import { typeOfValues, unionOf } from '../schema/subschemas.js';
import { commentOf } from './comments.js';
import { isAbsent, ts } from './compiler.js';
import { literalValue } from './default-value.js';
import type { Reading } from './reading.js';
import { type Written, isNamedUnion, typesOf, writtenMembers, writtenOrder } from './written-type.js';

interface Spelling {
  it: Written;
  types: ts.Type[];
}

/** Reads a union in the order it was written: its literals as one `enum`, and the rest as `anyOf`. */
export function readUnion(reader: Reading, union: ts.Type[], shape: Written | undefined): OpenSchema {
  const { checker } = reader;
  const spellings = (shape ? writtenMembers(checker, shape) : []).map((it) => ({ it, types: typesOf(checker, it) }));
  const position = (member: ts.Type | undefined) => {
    const index = spellings.findIndex(({ types }) => member && types.includes(member));
    return index < 0 ? spellings.length : index;
  };
  const branches: { at: number; schema: OpenSchema }[] = [];

  // A named union inside this one is read whole, to keep its comment and to cut a cycle at its name.
  const named = spellings.filter(
    ({ it, types }) => it !== shape && isNamedUnion(checker, it) && types.every((type) => union.includes(type)),
  );
  for (const { it, types } of named) {
    branches.push({ at: position(types[0]), schema: reader.read(checker.getTypeFromTypeNode(it.node), it) });
  }
  const loose = union.filter((member) => !isAbsent(member) && !named.some(({ types }) => types.includes(member)));
  const members = loose.filter((member) => !(member.flags & ts.TypeFlags.Null));

  const booleans = members.filter((member) => member.flags & ts.TypeFlags.BooleanLiteral);
  if (booleans.length === 2) branches.push({ at: position(booleans[0]), schema: { type: 'boolean' } });
  const rest = booleans.length === 2 ? members.filter((member) => !booleans.includes(member)) : members;

  const literals = rest.filter((member) => literalValue(checker, member) !== undefined);
  if (literals.length > 0) {
    const at = literals.reduce((least, member) => Math.min(least, position(member)), Infinity);
    branches.push({ at, schema: enumOf(checker, literals, shape) });
  }

  const others = rest.filter((member) => literalValue(checker, member) === undefined);
  const parts = spellings.filter(({ it }) => it !== shape);
  for (const member of others) {
    for (const spelling of spellingsOf(member, others.length === 1, union, parts)) {
      branches.push({ at: position(member), schema: reader.read(member, spelling) });
    }
  }

  const keyed = new Map(branches.map((branch) => [JSON.stringify(branch.schema), branch]));
  const sorted = [...keyed].sort(([a, x], [b, y]) => x.at - y.at || (a < b ? -1 : 1)).map(([, { schema }]) => schema);
  return combine(sorted, members.length < loose.length);
}

/** Each way that a member was written. An instance of a generic, as in `T[] | null`, is found by elimination. */
function spellingsOf(
  member: ts.Type,
  isSole: boolean,
  union: ts.Type[],
  spellings: Spelling[],
): (Written | undefined)[] {
  const own = spellings.filter(({ types }) => types.length === 1 && types[0] === member);
  if (own.length > 0) return own.map(({ it }) => it);
  const unmatched = spellings.filter(({ types }) => !types.some((type) => union.includes(type) || isAbsent(type)));
  return [isSole && unmatched.length === 1 ? unmatched[0]?.it : undefined];
}

function combine(branches: OpenSchema[], nullable: boolean): OpenSchema {
  const [first] = branches;
  if (!first) return { type: 'null' };
  const flat = branches.flatMap((branch) =>
    branch.anyOf && Object.keys(branch).length === 1 ? branch.anyOf : [branch],
  );
  if (!nullable) return unionOf(flat);
  const isScalar =
    branches.length === 1 && /string|number|integer|boolean/.test(String(first.type)) && !first.instanceOf;
  return isScalar ? orNull(first) : { anyOf: [...flat, { type: 'null' }] };
}

function enumOf(checker: ts.TypeChecker, literals: ts.Type[], shape: Written | undefined): OpenSchema {
  const rank = writtenOrder(checker, shape);
  const entries = literals.map((type) => {
    const declaration = type.getSymbol()?.valueDeclaration;
    const member = declaration && ts.isEnumMember(declaration) ? declaration : undefined;
    return { value: literalValue(checker, type) as string | number | boolean, member };
  });
  entries.sort((a, b) => {
    if (a.member && a.member.parent === b.member?.parent) return a.member.pos - b.member.pos;
    return rank(a.value) - rank(b.value) || (a.value < b.value ? -1 : 1);
  });

  // A bare 0 or 1 tells a model nothing, so the members' names and comments go with the values.
  const meanings = entries.flatMap(({ value, member }) => {
    if (!member) return [];
    const words = [typeof value === 'number' && member.name.getText(), commentOf(member).text].filter(Boolean);
    return words.length > 0 ? [`${JSON.stringify(value)}: ${words.join(', ')}`] : [];
  });
  const values = [...new Set(entries.map(({ value }) => value))];

  return {
    type: typeOfValues(values),
    ...(values.length === 1 ? { const: values[0] } : { enum: values }),
    ...(meanings.length > 0 && { $legend: meanings.join('; ') }),
  };
}
