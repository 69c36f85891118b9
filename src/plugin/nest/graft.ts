import type * as ts from 'typescript';
import type { Insertion } from '../../generator/index.js';
import { insert } from '../insert.js';
import { type Host, detach } from './host.js';

/** Where a node starts and ends in the original. An added call has the place of the expression that it wraps. */
const placeOf = (start: number, end = start) => `${start}-${end}`;

/** The nodes that insertions make, by their place. */
function insertedNodes(host: Host, original: ts.SourceFile, insertions: Insertion[]): Map<string, ts.Node[]> {
  const { fileName, text, languageVersion } = original;
  const edited = host.createSourceFile(fileName, insert(fileName, text, insertions).code, languageVersion);
  let shift = 0;
  const ranges = insertions.map(({ at, text }) => ({ at, start: at + shift, end: at + (shift += text.length) }));
  const insertedAt = (offset: number) => ranges.find(({ start, end }) => start <= offset && offset < end)?.at;
  const found = new Map<string, ts.Node[]>();
  const visit = (node: ts.Node): void => {
    const isWhole = host.isStatement(node) || host.isClassElement(node) || host.isCallExpression(node);
    const [start, end] = isWhole ? [node.getStart(edited), node.end - 1].map(insertedAt) : [];
    if (start === undefined || end === undefined) return host.forEachChild(node, visit);
    found.set(placeOf(start, end), [...(found.get(placeOf(start, end)) ?? []), node]);
  };
  host.forEachChild(edited, visit);
  for (const node of [...found.values()].flat()) detach(host, node);
  return found;
}

/**
 * The compiler links only the names that it has checked. So an added import becomes a namespace, and an added export a
 * constant, which need no linking.
 */
function unlinker(host: Host, context: ts.TransformationContext, added: ts.Node[]): (node: ts.Node) => ts.Node {
  const { factory } = context;
  const specifierIn = ({ importClause }: ts.ImportDeclaration) =>
    (importClause?.namedBindings as ts.NamedImports).elements[0] as ts.ImportSpecifier;
  const imports = added.filter(host.isImportDeclaration).map(specifierIn);
  const unlink = (node: ts.Node): ts.Node => {
    if (host.isImportDeclaration(node)) {
      const clause = node.importClause as ts.ImportClause;
      Object.assign(clause, { namedBindings: factory.createNamespaceImport(specifierIn(node).name) });
      return node;
    }
    if (host.isExportDeclaration(node)) {
      const constants = (node.exportClause as ts.NamedExports).elements.map(({ name, propertyName }) =>
        factory.createVariableDeclaration(name.text, undefined, undefined, propertyName),
      );
      const list = factory.createVariableDeclarationList(constants, host.NodeFlags.Const);
      return factory.createVariableStatement([factory.createModifier(host.SyntaxKind.ExportKeyword)], list);
    }
    const exported = host.isIdentifier(node) && imports.find(({ name }) => name.text === node.text)?.propertyName;
    if (exported) return factory.createPropertyAccessExpression(node, exported.text);
    return host.visitEachChild(node, unlink, context);
  };
  return unlink;
}

/** Adds to a file's syntax tree what the insertions would add to its text. */
export function graft(host: Host, context: ts.TransformationContext, file: ts.SourceFile, insertions: Insertion[]) {
  const { factory } = context;
  const nodes = insertedNodes(host, file, insertions);
  const unlink = unlinker(host, context, [...nodes.values()].flat());
  const take = <Kind extends ts.Node>(at: string, is: (node: ts.Node) => node is Kind): Kind[] => {
    const here = nodes.get(at);
    if (!here) return [];
    nodes.set(
      at,
      here.filter((node) => !is(node)),
    );
    return here.filter(is).map(unlink) as Kind[];
  };

  const visit = (node: ts.Node): ts.Node => {
    // Earlier transformers keep the places of the nodes that they change.
    const original = host.getOriginalNode(node);
    const mayBeWrapped = host.isExpression(node) && original.pos >= 0;
    const [wrapper] = mayBeWrapped ? take(placeOf(original.getStart(file), original.end), host.isCallExpression) : [];
    const visited = host.visitEachChild(node, visit, context);
    if (wrapper) {
      const given = [visited as ts.Expression, ...wrapper.arguments.slice(1)];
      return factory.createCallExpression(wrapper.expression, [], given);
    }
    const getters = host.isClassLike(visited) ? take(placeOf(original.end - 1), host.isGetAccessor) : [];
    if (getters.length === 0) return visited;
    const { modifiers, name, typeParameters, heritageClauses, members } = visited as ts.ClassDeclaration;
    const parts = [modifiers, name, typeParameters, heritageClauses, [...members, ...getters]] as const;
    return host.isClassExpression(visited)
      ? factory.updateClassExpression(visited, ...parts)
      : factory.updateClassDeclaration(visited as ts.ClassDeclaration, ...parts);
  };

  const visited = host.visitEachChild(file, visit, context);
  const all = <Kind extends ts.Node>(is: (node: ts.Node) => node is Kind) =>
    [...nodes.keys()].flatMap((at) => take(at, is));
  const afterImports = visited.statements.findLastIndex(host.isImportDeclaration) + 1;
  const statements = visited.statements.toSpliced(afterImports, 0, ...all(host.isImportDeclaration));
  const list = factory.createNodeArray([...statements, ...all(host.isStatement)]);
  return factory.updateSourceFile(visited, host.setTextRange(list, visited.statements));
}
