import { orNull } from '../schema/nullable.js';
import type { OpenSchema } from '../schema/stored-signature.js';
import { typeOfValues, unionOf } from '../schema/subschemas.js';
import { commentOf } from './comments.js';
import { isAbsent, ts } from './compiler.js';
import { literalValue } from './default-value.js';
import type { TypeReader } from './type-reader.js';
import { type Written, typesOf, writtenMembers, writtenOrder } from './written-type.js';

/** Reads a union in the order it was written: its literals as one `enum`, and the rest as `anyOf`. */
export function readUnion(reader: TypeReader, union: ts.Type[], shape: Written | undefined): OpenSchema {
  const { checker } = reader;
  const nullable = union.some((member) => member.flags & ts.TypeFlags.Null);
  const members = union.filter((member) => !isAbsent(member) && !(member.flags & ts.TypeFlags.Null));
  const booleans = members.filter((member) => member.flags & ts.TypeFlags.BooleanLiteral);
  const isBoolean = (member: ts.Type) => booleans.length === 2 && booleans.includes(member);
  const literals = members.filter((member) => literalValue(checker, member) !== undefined && !isBoolean(member));
  const others = members.filter((member) => literalValue(checker, member) === undefined);

  const spellings = (shape ? writtenMembers(checker, shape) : []).map((it) => ({ it, types: typesOf(checker, it) }));
  const position = (member: ts.Type | undefined) => {
    const index = spellings.findIndex(({ types }) => member && types.includes(member));
    return index < 0 ? spellings.length : index;
  };

  const branches: { at: number; schema: OpenSchema }[] = [];
  if (literals.length > 0) {
    branches.push({ at: Math.min(...literals.map(position)), schema: enumOf(checker, literals, shape) });
  }
  if (booleans.length === 2) branches.push({ at: position(booleans[0]), schema: { type: 'boolean' } });
  const unmatched = spellings.filter(({ types }) => !types.some((type) => union.includes(type) || isAbsent(type)));
  for (const member of others) {
    const own = spellings.filter(({ types }) => types.length === 1 && types[0] === member);
    // An instance of a generic, as in `T[] | null`, is not the type that was written.
    const sole = others.length === 1 && unmatched.length === 1 && unmatched[0]?.it !== shape ? unmatched : [];
    const candidates = own.length > 0 ? own : sole;
    for (const spelling of candidates.length > 0 ? candidates : [undefined]) {
      const isWhole = spelling?.it === shape;
      branches.push({ at: position(member), schema: reader.read(member, isWhole ? undefined : spelling?.it) });
    }
  }

  const keyed = new Map(branches.map((branch) => [JSON.stringify(branch.schema), branch]));
  const sorted = [...keyed].sort(([a, x], [b, y]) => x.at - y.at || (a < b ? -1 : 1)).map(([, { schema }]) => schema);
  return combine(sorted, nullable);
}

function combine(branches: OpenSchema[], nullable: boolean): OpenSchema {
  const [first] = branches;
  if (!first) return { type: 'null' };
  if (!nullable) return unionOf(branches);
  const isScalar =
    branches.length === 1 && /string|number|integer|boolean/.test(String(first.type)) && !first.instanceOf;
  return isScalar ? orNull(first) : { anyOf: [...branches, { type: 'null' }] };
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
