import { resolve } from 'node:path';
import type {
  SourceClass,
  SourceDecorator,
  SourceReport,
  SourceRequest,
  SourceTool,
  SourceToolset,
} from '../schema/source-report.js';
import { exportPath, isInert, isPlainClass } from './classes.js';
import { ts } from './compiler.js';
import { decoratorsOf, toolDecorator, validatorDecorator } from './decorators.js';
import { type Listed, listedMethods } from './listed.js';
import { createProgram, groupByProject, nearestPackageJson, sourceFilesOf } from './project.js';
import type { MarkClass } from './reading.js';
import { isDecimal } from './runtime-only.js';
import { describeCall, sdkCalls } from './sdk/calls.js';
import { type Toolset, findToolsets, instanceMemberName, instanceTypeOf, nameOf } from './toolsets.js';

/** Describes every toolset that some files declare or import, for a program that is running from them. */
export function reportOn({ files, wholeProject, sdks }: SourceRequest): SourceReport {
  const report: SourceReport = { toolsets: [], classes: [], inputs: [], incomplete: false };
  for (const [project, roots] of groupByProject(files)) {
    const program = createProgram(project, wholeProject ? [...roots, ...project.files] : roots);
    const checker = program.getTypeChecker();
    const sources = sourceFilesOf(program);

    const compared = new Set(sources.flatMap(({ text }) => text.match(/(?<=instanceof\s+)[\w$]+/g) ?? []));
    const indexes = new Map<ts.Node, number>();
    const markClass: MarkClass = (declaration) => {
      const $class = indexes.get(declaration) ?? report.classes.push(describeClass(checker, declaration, compared)) - 1;
      indexes.set(declaration, $class);
      return { $class };
    };
    const listed = listedMethods(checker, sources);
    if (sdks) (report.sdkCalls ??= []).push(...sdkCalls(checker, sources).map(describeCall));
    for (const source of sdks ? [] : sources) {
      const asked = roots.includes(resolve(source.fileName));
      // The program knows which methods are tools, so any decorator will do where it saw one: a package's wrapper too.
      const isMarked = (member: ts.ClassElement) =>
        listed.has(member) ||
        (decoratorsOf(member).length > 0 && (asked || toolDecorator(checker, member) !== undefined));
      report.toolsets.push(
        ...findToolsets(checker, source, isMarked).map((it) => describeToolset(it, markClass, listed)),
      );
    }

    const read = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
    const manifests = roots.flatMap((root) => nearestPackageJson(root) ?? []);
    report.inputs.push(...project.configs, ...new Set(manifests), ...read.map(({ fileName }) => fileName));
  }
  report.incomplete =
    JSON.stringify([report.toolsets, report.sdkCalls]).includes('cannot be found') ||
    !!report.sdkCalls?.some(({ methods }) => Object.keys(methods).length === 0);
  return report;
}

function positionOf(node: ts.Node, offset = node.getStart()) {
  const source = node.getSourceFile();
  const { line, character } = source.getLineAndCharacterOfPosition(offset);
  return { file: resolve(source.fileName), line: line + 1, column: character + 1 };
}

function describeToolset(
  { declaration, ancestors: [parent], tools }: Toolset,
  markClass: MarkClass,
  listed: Listed,
): SourceToolset {
  const { file, line, column } = positionOf(declaration);
  const block = ts.findAncestor(declaration, ts.isBlock) ?? declaration.getSourceFile();
  const entries = tools.flatMap(({ name, marked, read }): [string, SourceTool][] => {
    const signature = read(markClass);
    const calls = marked.flatMap((it) => [
      ...decoratorsOf(it).map(({ expression }) => expression),
      ...(listed.get(it) ?? []),
    ]);
    return signature ? [[name, { signature, decorators: calls.map(describeDecorator) }]] : [];
  });
  const members = declaration.members.filter((member) => ts.isMethodDeclaration(member) || ts.isAccessor(member));
  return {
    name: nameOf(declaration),
    place: `${file}:${line}:${column}`,
    parent: parent && nameOf(parent),
    scope: { file, from: positionOf(block).line, to: positionOf(block, block.end).line },
    members: members.flatMap((member) => instanceMemberName(member) ?? []),
    tools: Object.fromEntries(entries),
  };
}

function describeDecorator(expression: ts.Expression): SourceDecorator {
  const callee = ts.isCallExpression(expression) ? expression.expression : expression;
  const { file, line, column } = positionOf(callee);
  const strings: string[] = [];
  const collect = (node: ts.Node): void => {
    if (ts.isStringLiteralLike(node)) strings.push(node.text);
    ts.forEachChild(node, collect);
  };
  collect(expression);
  return { file, line, columns: [column, column + callee.getWidth()], strings };
}

function describeClass(
  checker: ts.TypeChecker,
  declaration: ts.ClassLikeDeclaration,
  compared: Set<string>,
): SourceClass {
  const file = declaration.getSourceFile();
  const name = nameOf(declaration);
  const validated = declaration.members.filter(
    (member) => member.name && (file.isDeclarationFile || validatorDecorator(checker, member)),
  );
  const [exported, nested] = exportPath(checker, checker.getSymbolAtLocation(file), declaration) ?? [];
  // Loading a file may give a second copy of its class, which only `instanceof` could tell from the first.
  const isLoadable = file.isDeclarationFile
    ? isDecimal(instanceTypeOf(checker, declaration))
    : !compared.has(name) && isInert(checker, file);
  return {
    name,
    file: resolve(file.fileName),
    validated: validated.map((member) => (member.name as ts.Identifier).text),
    packaged: file.isDeclarationFile,
    plain: isPlainClass(checker, declaration),
    exported: nested ? undefined : exported,
    loadable: isLoadable,
    runsCommands: file.isDeclarationFile || file.statements.some(ts.isExpressionStatement),
  };
}
