import { type StoredSignature, inheritComments } from '../schema/stored-signature.js';
import { classOf, ts } from './compiler.js';
import { manifestOf } from './project.js';
import { readSignature } from './read-signature.js';
import type { MarkClass } from './reading.js';
import { routeMarks } from './route-marks.js';

export interface Toolset {
  declaration: ts.ClassLikeDeclaration;
  /** Its ancestors, nearest first. */
  ancestors: ts.ClassLikeDeclaration[];
  tools: ToolMethod[];
}

export interface ToolMethod {
  name: string;
  /** Where the method that runs is declared. */
  owner: ts.ClassLikeDeclaration;
  /** Its declarations that are marked as tools. None for a package's method, which may or may not be one. */
  marked: ts.ClassElement[];
  /** It is inherited from a class with type parameters, so this class may see other types than its parent. */
  specialised: boolean;
  read: (markClass: MarkClass) => StoredSignature | undefined;
}

/** Finds a file's classes that declare or inherit tools, at any depth. */
export function findToolsets(
  checker: ts.TypeChecker,
  file: ts.SourceFile,
  isMarked: (member: ts.ClassElement) => boolean,
): Toolset[] {
  const toolsets: Toolset[] = [];
  const visit = (node: ts.Node): void => {
    const mayHaveTools = ts.isClassLike(node) && (node.heritageClauses ?? node.members.some(isMarked));
    const toolset = mayHaveTools ? readToolset(checker, node, isMarked) : undefined;
    if (toolset?.tools.length) toolsets.push(toolset);
    ts.forEachChild(node, visit);
  };
  visit(file);
  return toolsets;
}

export function readToolset(
  checker: ts.TypeChecker,
  declaration: ts.ClassLikeDeclaration,
  isMarked: (member: ts.ClassElement) => boolean,
): Toolset {
  const ancestors = ancestorsOf(checker, declaration);
  const declared = new Map<string, { owner: ts.ClassLikeDeclaration; member: ts.ClassElement }[]>();
  for (const owner of [declaration, ...ancestors]) {
    for (const member of owner.members) {
      const name = instanceMemberName(member);
      if (name !== undefined) declared.set(name, [...(declared.get(name) ?? []), { owner, member }]);
    }
  }

  const tools = [...declared].flatMap(([name, places]): ToolMethod[] => {
    const marked = places.map(({ member }) => member).filter(isMarked);
    const packaged = places.some(({ member }) => ts.isMethodDeclaration(member) && isFromToolPackage(member));
    const owners = [...new Set(places.map(({ owner }) => owner))];
    const [owner = declaration] = owners;
    if (marked.length === 0 && !packaged) return [];

    const read = (markClass: MarkClass) => {
      const seenFrom = (viewer: ts.ClassLikeDeclaration) => {
        const type = instanceTypeOf(checker, viewer);
        const method = checker.getPropertyOfType(type, name);
        return method && readSignature(checker, type, method, markClass);
      };
      const own = seenFrom(declaration);
      if (!own) return undefined;
      const parents = owners.slice(1).flatMap((parent) => seenFrom(parent) ?? []);
      const marks = routeMarks(
        checker,
        places.map(({ member }) => member),
      );
      const signature = { ...parents.reduce(inheritComments, own), ...(marks && { marks }) };
      const completes = owner.getSourceFile().isDeclarationFile ? 'inherited' : 'override';
      return packaged ? ({ ...signature, completes } as const) : signature;
    };
    return [{ name, owner, marked, specialised: owner !== declaration && owner.typeParameters !== undefined, read }];
  });
  return { declaration, ancestors, tools };
}

export function instanceTypeOf(checker: ts.TypeChecker, declaration: ts.ClassLikeDeclaration): ts.Type {
  const type = checker.getTypeAtLocation(declaration);
  if (!ts.isClassExpression(declaration)) return type;
  // A mixin's constructor is an intersection of its own type and its base's.
  const own = type.isIntersection() ? type.types.find((it) => it.getSymbol()?.valueDeclaration === declaration) : type;
  return checker.getDeclaredTypeOfSymbol((own ?? type).symbol);
}

export function ancestorsOf(checker: ts.TypeChecker, declaration: ts.ClassLikeDeclaration): ts.ClassLikeDeclaration[] {
  const found = new Set([declaration]);
  for (const current of found) {
    const type = instanceTypeOf(checker, current);
    const bases = type.isClassOrInterface() ? checker.getBaseTypes(type) : [];
    // A mixin's result is an intersection of classes.
    for (const base of bases.flatMap((it) => (it.isIntersection() ? it.types : [it]))) {
      const parent = classOf(base);
      if (parent) found.add(parent);
    }
  }
  return [...found].slice(1);
}

const toolPackages = new WeakMap<ts.SourceFile, boolean>();

/** Declaration files have no decorators, so any method from a package that uses Toolwright may be a tool. */
function isFromToolPackage(member: ts.ClassElement): boolean {
  const file = member.getSourceFile();
  if (!file.isDeclarationFile || file.hasNoDefaultLib) return false;
  if (!toolPackages.has(file)) {
    const { name, dependencies, devDependencies, peerDependencies } = manifestOf(file.fileName);
    const usesUs = 'toolwright' in { ...dependencies, ...devDependencies, ...peerDependencies };
    toolPackages.set(file, name === 'toolwright' ? file.fileName.includes('/toolsets/') : usesUs);
  }
  return toolPackages.get(file) ?? false;
}

export function nameOf(declaration: ts.ClassLikeDeclaration): string {
  return ts.getNameOfDeclaration(declaration)?.getText() ?? '';
}

export function instanceMemberName(member: ts.ClassElement): string | undefined {
  const { name } = member;
  if (!name || ts.isComputedPropertyName(name) || ts.isPrivateIdentifier(name)) return undefined;
  return ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static ? undefined : name.text;
}
