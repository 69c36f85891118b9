import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { exportPath } from './classes.js';
import { ts } from './compiler.js';
import { loadProject, sourceFilesOf } from './project.js';
import { nameOf } from './toolsets.js';

export interface ClassImport {
  name: string;
  specifier: string;
  /** The export's name, then those of any namespaces' members that lead to the class. */
  path: string[];
}

/** Finds how the generated module can import each class. */
export class Imports {
  readonly list: ClassImport[] = [];
  private readonly found = new Map<ts.Node, ClassImport | undefined>();
  private readonly checker: ts.TypeChecker;
  private readonly specifiers: ts.StringLiteral[];
  private readonly extension: 'js' | 'ts' | '';

  constructor(
    private readonly program: ts.Program,
    private readonly out: string,
  ) {
    this.checker = program.getTypeChecker();
    this.specifiers = sourceFilesOf(program)
      .filter(({ fileName }) => resolve(fileName) !== out)
      .flatMap(({ statements }) => statements.filter(ts.isImportDeclaration))
      .map(({ moduleSpecifier }) => moduleSpecifier as ts.StringLiteral);
    this.extension = extensionStyle(this.specifiers, out);
  }

  has(declaration: ts.ClassLikeDeclaration): boolean {
    return this.find(declaration) !== undefined;
  }

  /** Adds the class to the list, if it can be imported. */
  indexOf(declaration: ts.ClassLikeDeclaration): number | undefined {
    const entry = this.find(declaration);
    if (!entry) return undefined;
    const index = this.list.indexOf(entry);
    return index < 0 ? this.list.push(entry) - 1 : index;
  }

  private find(declaration: ts.ClassLikeDeclaration): ClassImport | undefined {
    if (!this.found.has(declaration)) this.found.set(declaration, this.search(declaration));
    return this.found.get(declaration);
  }

  private search(declaration: ts.ClassLikeDeclaration): ClassImport | undefined {
    const file = declaration.getSourceFile();
    const through = (module: ts.Node, specifier: string) => {
      const path = exportPath(this.checker, this.checker.getSymbolAtLocation(module), declaration);
      return path && { name: nameOf(declaration) || 'Default', specifier, path };
    };
    if (!this.program.isSourceFileFromExternalLibrary(file))
      return through(file, this.relativeSpecifier(file.fileName));
    for (const specifier of this.specifiers) {
      const entry = specifier.text.startsWith('.') ? undefined : through(specifier, specifier.text);
      if (entry) return entry;
    }
    return undefined;
  }

  private relativeSpecifier(file: string): string {
    const path = relative(dirname(this.out), file).replaceAll('\\', '/');
    const specifier = path.replace(/(\.d)?\.([cm]?)tsx?$/, (whole, declared: string | undefined, format: string) => {
      if (this.extension === 'ts' && !declared) return whole;
      return this.extension || format ? `.${format}js` : '';
    });
    return specifier.startsWith('../') ? specifier : `./${specifier}`;
  }
}

/** Relative imports are written as the project writes them, since its bundler or test runner may allow only that. */
function extensionStyle(specifiers: ts.StringLiteral[], out: string): 'js' | 'ts' | '' {
  const sample = specifiers.find(({ text }) => /^\.\.?\//.test(text) && !/\.(json|css|[cm][jt]s)$/.test(text))?.text;
  if (sample) return sample.endsWith('.js') ? 'js' : sample.endsWith('.ts') ? 'ts' : '';
  const manifest = ts.findConfigFile(dirname(out), existsSync, 'package.json');
  if (!manifest || !/"type":\s*"module"/.test(readFileSync(manifest, 'utf8'))) return '';
  // Where only a bundler reads the source, as in Next.js, no .js file ever exists.
  const tsconfig = ts.findConfigFile(dirname(out), existsSync);
  const { noEmit, moduleResolution } = tsconfig ? loadProject(tsconfig).options : {};
  return noEmit && moduleResolution === ts.ModuleResolutionKind.Bundler ? '' : 'js';
}
