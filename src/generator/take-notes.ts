import { relative } from 'node:path';
import { type FileNotes, type SourceNotes, digestOf, flatten, occurrences, tagsIn } from '../schema/source-notes.js';
import { symbolAt, ts } from './compiler.js';
import { defaultValue } from './default-value.js';
import { sourceFilesOf } from './project.js';

const isNamedType = (node: ts.Node) =>
  ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

/**
 * Notes what schemas take from the source and no compiler can check: JSDoc's limits, and defaults.
 *
 * @param members The methods, and the fields of their types.
 */
export function takeNotes(program: ts.Program, members: Iterable<ts.Node>, root: string, module: string): SourceNotes {
  const checker = program.getTypeChecker();
  const own = new Set(sourceFilesOf(program));
  const found = new Map<ts.SourceFile, { owners: Set<string>; excerpts: Set<string> }>();
  const declarationsOf = (name: ts.Node) => (ts.isIdentifier(name) && symbolAt(checker, name)?.declarations) || [];

  const reached = new Set(members);
  const follow = (node: ts.Node, isWanted: (declaration: ts.Node) => boolean): void => {
    for (const declaration of declarationsOf(node).filter(isWanted)) reached.add(declaration);
    ts.forEachChild(node, (child) => follow(child, isWanted));
  };
  for (const node of reached) {
    const file = node.getSourceFile();
    if (!own.has(file)) continue;
    const notes = found.get(file) ?? { owners: new Set(), excerpts: new Set() };
    found.set(file, notes);
    const owner = ts.findAncestor(node, isNamedType)?.name?.text;
    if (owner) notes.owners.add(owner);

    const { name, type, initializer } = node as Partial<ts.VariableDeclaration>;
    if (type) follow(type, isNamedType);
    if (ts.isMethodDeclaration(node)) for (const parameter of node.parameters) reached.add(parameter);
    if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name)))
      for (const element of name.elements) reached.add(element);
    if (!name || !initializer || ts.isPropertyAssignment(node)) continue;
    if (defaultValue(checker, initializer) === undefined) continue;
    notes.excerpts.add(flatten(file.text.slice(name.getStart(), initializer.end)));
    follow(initializer, (it) => ts.isVariableDeclaration(it) || ts.isEnumMember(it) || ts.isPropertyDeclaration(it));
  }

  const place = (path: string) => relative(root, path).replaceAll('\\', '/');
  const files = [...found]
    .map(([{ fileName, text }, { owners, excerpts }]): FileNotes => {
      const flat = flatten(text);
      const defaults = [...excerpts].sort().map((it): [string, number] => [it, occurrences(flat, it)]);
      return { path: place(fileName), owners: [...owners].sort(), tags: tagsIn(text, [...owners]), defaults };
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  return { module: place(module), id: digestOf(JSON.stringify(files)), files };
}

/** For each parameter whose default is a member, as in `Order.Newest`, the member's name. No compiler changes it. */
export function memberDefaults(
  checker: ts.TypeChecker,
  method: ts.MethodDeclaration,
): Record<string, string> | undefined {
  const entries = method.parameters.flatMap(({ name, initializer }): [string, string][] =>
    initializer && ts.isPropertyAccessExpression(initializer) && defaultValue(checker, initializer) !== undefined
      ? [[name.getText(), initializer.name.text]]
      : [],
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
