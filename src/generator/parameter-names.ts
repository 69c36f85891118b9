import { keyOf } from './code-defaults.js';
import type { MethodComment } from './comments.js';
import { ts } from './compiler.js';

interface Parameter {
  /** Absent when it is destructured. */
  name?: string;
  declaration?: ts.ParameterDeclaration;
}

export function destructuredKeys({ declaration }: Parameter): string[] {
  return declaration && ts.isObjectBindingPattern(declaration.name) ? declaration.name.elements.map(keyOf) : [];
}

function afterItsType({ declaration }: Parameter): string {
  const type = declaration?.type;
  if (!type || !ts.isTypeReferenceNode(type) || type.typeArguments) return 'options';
  const { text } = ts.isIdentifier(type.typeName) ? type.typeName : type.typeName.right;
  return text.replace(/^[A-Z]+?(?=[A-Z][a-z]|$)|^[A-Z]/, (initial) => initial.toLowerCase());
}

/** A name for each parameter. A destructured one takes that of its `@param`, or else that of its type. */
export function parameterNames<P extends Parameter>(shown: P[], all: P[], comment: MethodComment): Map<P, string> {
  const taken = new Set(all.map(({ name }) => name));
  const keys = shown.flatMap(destructuredKeys);
  const documented = [...comment.parameters.keys()]
    .filter((path) => path.includes('.') || (shown.length > 1 && !keys.includes(path)))
    .map((path) => path.split('.')[0]);
  const invent = (parameter: P) => {
    const base = documented.find((name) => !taken.has(name)) ?? (shown.length > 1 ? afterItsType(parameter) : 'args');
    let name = base;
    for (let n = 2; taken.has(name); n++) name = `${base}${n}`;
    taken.add(name);
    return name;
  };
  return new Map(shown.map((parameter) => [parameter, parameter.name ?? invent(parameter)]));
}
