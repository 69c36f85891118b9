import { basename, resolve } from 'node:path';
import { isPlainClass } from '../classes.js';
import { Unrepresentable, ts, unaliased } from '../compiler.js';
import { type ClassImport, Imports } from '../imports.js';
import type { Destination } from '../stored-methods.js';
import { nameOf } from '../toolsets.js';
import { importWouldBreak } from './cycles.js';
import { hiddenClasses } from './hidden-classes.js';

/** What the build can make of an added import. */
export interface Linking {
  /** It is a bundler: it finds `./dto.ts` by that name, whatever the project's style. */
  bundles?: boolean;
  /** It runs `require` in any source file, which loads a module late enough to break a cycle. */
  requires?: boolean;
}

/** How the text added to one file names the classes of its tools' parameters. */
export class References {
  /** The import declarations that this takes. */
  readonly declarations: string[] = [];
  private readonly locals = new Map<string, string>();
  private readonly checker: ts.TypeChecker;
  private lazyImports: Imports | undefined;

  constructor(
    private readonly program: ts.Program,
    private readonly file: ts.SourceFile,
    private readonly linking: Linking,
  ) {
    this.checker = program.getTypeChecker();
  }

  /** Marks classes for text that goes at `place`. `expressions` has the code for each marker. */
  at(place: ts.Node): Omit<Destination, 'has'> & { expressions: string[] } {
    const classes = new Map<number, ts.ClassLikeDeclaration>();
    const expressions: string[] = [];
    const markClass = (declaration: ts.ClassLikeDeclaration) => {
      const expression = this.inScope(declaration, place) ?? this.imported(declaration);
      if (expression === undefined) return undefined;
      if (!expressions.includes(expression)) classes.set(expressions.push(expression) - 1, declaration);
      return { $class: expressions.indexOf(expression) };
    };
    return { markClass, classes, expressions };
  }

  /** A global's name, unless the file has taken it for something else. */
  global(name: string, place: ts.Node): string {
    const symbol = this.checker.resolveName(name, place, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, true);
    return symbol ? `globalThis.${name}` : name;
  }

  private inScope(declaration: ts.ClassLikeDeclaration, place: ts.Node): string | undefined {
    if (declaration.getSourceFile() !== this.file) return undefined;
    const holder = ts.isVariableDeclaration(declaration.parent) ? declaration.parent : declaration;
    const path = [holder.name?.getText() ?? ''];
    for (let node: ts.Node = holder; ;) {
      const symbol = this.checker.resolveName(path[0] ?? '', place, ts.SymbolFlags.Value, true);
      const found = symbol && this.checker.getExportSymbolOfSymbol(unaliased(this.checker, symbol));
      if (found?.declarations?.includes(node as ts.Declaration)) return path.join('.');
      const namespace = ts.findAncestor(node.parent, ts.isModuleDeclaration);
      if (!namespace || !(ts.getCombinedModifierFlags(node as ts.Declaration) & ts.ModifierFlags.Export))
        return undefined;
      path.unshift(namespace.name.text);
      node = namespace;
    }
  }

  private imported(declaration: ts.ClassLikeDeclaration): string | undefined {
    const home = declaration.getSourceFile();
    const entry = this.importOf(declaration);
    const wouldBreak = entry && home !== this.file && importWouldBreak(this.checker, this.file, home);
    if (entry && !wouldBreak) return this.bind(entry);
    const name = nameOf(declaration);
    const inCycle = `the class ${name} cannot be imported to be built, since ${basename(home.fileName)} needs this file's values while it loads. Move those values to a file of their own.`;
    if (entry && this.linking.requires) return required(entry, inCycle);
    if (isPlainClass(this.checker, declaration)) return undefined;
    throw new Unrepresentable(
      entry
        ? inCycle
        : `the class ${name} is out of reach here, so it cannot be built. Export it, from the top level of its file.`,
    );
  }

  private importOf(declaration: ts.ClassLikeDeclaration): Omit<ClassImport, 'name'> | undefined {
    const { program, file, linking } = this;
    const home = declaration.getSourceFile();
    this.lazyImports ??= new Imports(program, resolve(file.fileName), { importer: file, realNames: linking.bundles });
    const exported = this.lazyImports.find(declaration);
    if (exported || home.fileName.includes('/node_modules/')) return exported;
    const hidden = hiddenClasses(home).get(declaration);
    return hidden && { specifier: this.lazyImports.specifierOf(home.fileName), path: [hidden.exported] };
  }

  private bind({ specifier, path: [exported, ...members] }: Omit<ClassImport, 'name'>): string {
    const key = `${exported} ${specifier}`;
    if (!this.locals.has(key)) {
      const local = `__toolwright_${this.locals.size}`;
      this.locals.set(key, local);
      this.declarations.push(`import { ${exported} as ${local} } from ${JSON.stringify(specifier)};`);
    }
    return [this.locals.get(key), ...members].join('.');
  }
}

/** `require` gives a promise for a module that loads asynchronously, and a class that is absent would go unchecked. */
function required({ specifier, path }: Omit<ClassImport, 'name'>, problem: string): string {
  const value = [`require(${JSON.stringify(specifier)})`, ...path].join('?.');
  return `(${value} ?? (() => { throw new Error(${JSON.stringify(`toolwright: ${problem}`)}); })())`;
}
