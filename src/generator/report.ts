import { resolve } from 'node:path';
import type { SourceClass, SourceReport, SourceRequest, Span } from '../schema/source-report.js';
import { exportPath, isInert, isPlainClass } from './classes.js';
import { ts } from './compiler.js';
import { decoratorsOf, toolDecorator, validatorDecorator } from './decorators.js';
import { createProgram, groupByProject, nearestPackageJson, sourceFilesOf } from './project.js';
import { findToolsets, nameOf } from './toolsets.js';
import type { MarkClass } from './type-reader.js';

/** Describes every toolset that some files declare or import, for a program that is running from them. */
export function reportOn({ files, wholeProject }: SourceRequest): SourceReport {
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
    for (const source of sources) {
      const asked = roots.includes(resolve(source.fileName));
      // The program knows which methods are tools, so any decorator will do where it saw one: a package's wrapper too.
      const isMarked = (member: ts.ClassElement) =>
        decoratorsOf(member).length > 0 && (asked || toolDecorator(checker, member) !== undefined);
      for (const { declaration, ancestors, tools } of findToolsets(checker, source, isMarked)) {
        const signatures = tools.map(({ name, read }) => [name, read(markClass)] as const);
        report.toolsets.push({
          name: nameOf(declaration),
          lineage: [declaration, ...ancestors].map((it) => ({ ...spanOf(it), name: nameOf(it) })),
          scope: spanOf(ts.findAncestor(declaration, ts.isBlock) ?? source),
          own: tools.filter(({ owner }) => owner === declaration).map(({ name }) => name),
          methods: Object.fromEntries(
            signatures.flatMap(([name, signature]) => (signature ? [[name, signature]] : [])),
          ),
        });
      }
    }

    const read = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
    const manifests = roots.flatMap((root) => nearestPackageJson(root) ?? []);
    report.inputs.push(...project.configs, ...new Set(manifests), ...read.map(({ fileName }) => fileName));
  }
  report.incomplete = JSON.stringify(report.toolsets).includes('cannot be found');
  return report;
}

function spanOf(node: ts.Node): Span {
  const file = node.getSourceFile();
  const lineAt = (position: number) => file.getLineAndCharacterOfPosition(position).line + 1;
  return { file: resolve(file.fileName), from: lineAt(node.getStart()), to: lineAt(node.end) };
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

  const isLoadable = !nested && !file.isDeclarationFile && !compared.has(name) && isInert(checker, file);
  return {
    name,
    file: resolve(file.fileName),
    validated: validated.map((member) => (member.name as ts.Identifier).text),
    packaged: file.isDeclarationFile,
    plain: isPlainClass(checker, declaration),
    loadable: isLoadable ? exported : undefined,
  };
}
