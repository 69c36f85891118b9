import { isBuiltin } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { ToolwrightError } from '../core/errors.js';
import type { EmitReport, EmitRequest, EmittedFile } from '../schema/source-report.js';
import { ts, unaliased } from './compiler.js';
import { type Project, createProgram, groupByProject, nearestPackageJson } from './project.js';

/**
 * Compiles as the project's own build would, less the type check. It takes a whole program, because one file alone
 * cannot tell whether an imported name in a decorated signature is a class or only a type.
 */
export function emit({ files, emit: format }: EmitRequest): EmitReport {
  const report: EmitReport = { files: {}, inputs: [], incomplete: false };
  for (const [project, roots] of groupByProject(files)) {
    const program = createProgram(project, roots, emitOptions(project, format));
    const read = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
    for (const source of read.filter((it) => !it.isDeclarationFile && /\.[cm]?tsx?$/.test(it.fileName))) {
      if (program.isSourceFileFromExternalLibrary(source)) continue;
      const path = resolve(source.fileName);
      // As in Node, syntax that only a module can have settles it.
      if (format === 'native' && needsModule(source)) source.impliedNodeFormat = ts.ModuleKind.ESNext;
      const isModule = format === 'native' && source.impliedNodeFormat === ts.ModuleKind.ESNext;
      const code = codeOf(program, source, (specifier) => {
        const target = locate(specifier, path, project);
        report.incomplete ||= target === undefined;
        return target === undefined ? specifier : isModule ? target.replace(/(?!^)[%#?]/g, encodeURIComponent) : target;
      });
      report.files[path] = { format: isModule ? 'module' : 'commonjs', code, ...exportsOf(program, source) };
      // The second may not exist yet, and would change the format.
      report.inputs.push(nearestPackageJson(path) ?? path, join(dirname(path), 'package.json'));
    }
    report.inputs.push(join(project.root, 'tsconfig.json'), ...project.configs, ...read.map((it) => it.fileName));
  }
  return { ...report, inputs: [...new Set(report.inputs)] };
}

function emitOptions({ options, configs }: Project, format: EmitRequest['emit']): ts.CompilerOptions {
  const { experimentalDecorators, emitDecoratorMetadata, jsxImportSource, target = ts.ScriptTarget.ES2022 } = options;
  const isBare = configs.length === 0;
  return {
    ...(format === 'native'
      ? { module: ts.ModuleKind.NodeNext, moduleResolution: ts.ModuleResolutionKind.NodeNext }
      : { module: ts.ModuleKind.CommonJS }),
    target: ts.ScriptTarget.ES2022,
    useDefineForClassFields: options.useDefineForClassFields ?? target >= ts.ScriptTarget.ES2022,
    experimentalDecorators: experimentalDecorators ?? isBare,
    emitDecoratorMetadata: emitDecoratorMetadata ?? isBare,
    esModuleInterop: options.esModuleInterop ?? true,
    jsx: options.jsx === ts.JsxEmit.React ? options.jsx : ts.JsxEmit.ReactJSX,
    jsxImportSource,
    inlineSourceMap: true,
    noCheck: true,
    noEmit: false,
    suppressOutputPathCheck: true,
  };
}

function needsModule(node: ts.Node, isTopLevel = true): boolean {
  if (ts.isMetaProperty(node)) return node.keywordToken === ts.SyntaxKind.ImportKeyword;
  if (isTopLevel && (ts.isAwaitExpression(node) || node.kind === ts.SyntaxKind.AwaitKeyword)) return true;
  return ts.forEachChild(node, (child) => needsModule(child, isTopLevel && !ts.isFunctionLike(node))) ?? false;
}

/** What Node must be asked for: a project's file by its real name, and a package as it was written. */
function locate(specifier: string, from: string, { options }: Project): string | undefined {
  if (isBuiltin(specifier)) return specifier;
  const settings = { ...options, module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const found = ts.resolveModuleName(specifier, from, settings, ts.sys).resolvedModule;
  if (!found) return undefined;
  if (found.isExternalLibraryImport === true || found.extension.startsWith('.d.')) return specifier;
  return `./${relative(dirname(from), found.resolvedFileName).replaceAll('\\', '/')}`;
}

function codeOf(program: ts.Program, source: ts.SourceFile, rename: (specifier: string) => string): string {
  const [fault] = program.getSyntacticDiagnostics(source);
  if (fault) {
    const { line, character } = source.getLineAndCharacterOfPosition(fault.start);
    const cause = ts.flattenDiagnosticMessageText(fault.messageText, ' ');
    throw new ToolwrightError(
      'syntax_error',
      `${relative('.', source.fileName)}:${line + 1}:${character + 1}: ${cause}`,
    );
  }
  const renameImports: ts.TransformerFactory<ts.SourceFile> = (context) => {
    const visit = <T extends ts.Node>(parent: T): T => {
      const specifier = specifierOf(parent);
      const visitChild = (node: ts.Node) =>
        node === specifier && ts.isStringLiteralLike(node)
          ? context.factory.createStringLiteral(rename(node.text))
          : visit(node);
      return ts.visitEachChild(parent, visitChild, context);
    };
    return visit;
  };
  let code = '';
  program.emit(source, (_name, text) => (code = text), undefined, false, { after: [renameImports] });
  return code;
}

function specifierOf(node: ts.Node): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression;
  const loads = callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === 'require');
  return loads ? node.arguments[0] : undefined;
}

function exportsOf(program: ts.Program, source: ts.SourceFile): Pick<EmittedFile, 'exports' | 'constructors'> {
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(source);
  const symbols = module ? checker.getExportsOfModule(module) : [];
  const constructors = symbols.flatMap((symbol): [string, string[] | null][] => {
    const target = unaliased(checker, symbol);
    const declaration = target.valueDeclaration;
    if (!declaration || !ts.isClassDeclaration(declaration)) return [];
    if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Abstract) return [[symbol.name, null]];
    const [signature] = checker.getTypeOfSymbol(target).getConstructSignatures();
    const required = signature?.parameters.filter(
      ({ valueDeclaration: it }) => it && ts.isParameter(it) && !it.dotDotDotToken && !checker.isOptionalParameter(it),
    );
    return [[symbol.name, required?.map(({ name }) => name) ?? []]];
  });
  return { exports: symbols.map(({ name }) => name), constructors: Object.fromEntries(constructors) };
}
