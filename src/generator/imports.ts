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

/** Finds how a module can import each class. */
export class Imports {
  readonly list: ClassImport[] = [];
  private readonly found = new Map<ts.Node, ClassImport | undefined>();
  private readonly checker: ts.TypeChecker;
  private readonly specifiers: ts.StringLiteral[];
  private readonly extension: 'js' | 'ts' | '';

  /** @param importer The file that imports, where it is one of the program's own. Its imports set the example. */
  constructor(
    private readonly program: ts.Program,
    private readonly out: string,
    { importer, realNames }: { importer?: ts.SourceFile; realNames?: boolean } = {},
  ) {
    this.checker = program.getTypeChecker();
    const others = sourceFilesOf(program).filter(({ fileName }) => resolve(fileName) !== out);
    this.specifiers = [...(importer ? [importer] : []), ...others].flatMap(specifiersIn);
    this.extension = realNames ? 'ts' : extensionStyle(this.specifiers, out);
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

  find(declaration: ts.ClassLikeDeclaration): ClassImport | undefined {
    if (!this.found.has(declaration)) this.found.set(declaration, this.search(declaration));
    return this.found.get(declaration);
  }

  private search(declaration: ts.ClassLikeDeclaration): ClassImport | undefined {
    const file = declaration.getSourceFile();
    const through = (module: ts.Node, specifier: string) => {
      const path = exportPath(this.checker, this.checker.getSymbolAtLocation(module), declaration);
      return path && { name: nameOf(declaration) || 'Default', specifier, path };
    };
    if (!this.program.isSourceFileFromExternalLibrary(file)) return through(file, this.specifierOf(file.fileName));
    for (const specifier of this.specifiers) {
      const entry = specifier.text.startsWith('.') ? undefined : through(specifier, specifier.text);
      if (entry) return entry;
    }
    return undefined;
  }

  specifierOf(file: string): string {
    const path = relative(dirname(this.out), file).replaceAll('\\', '/');
    const specifier = path.replace(/(\.d)?\.([cm]?)tsx?$/, (whole, declared: string | undefined, format: string) => {
      if (this.extension === 'ts' && !declared) return whole;
      return this.extension || format ? `.${format}js` : '';
    });
    return specifier.startsWith('../') ? specifier : `./${specifier}`;
  }
}

function specifiersIn({ statements }: ts.SourceFile): ts.StringLiteral[] {
  return statements.filter(ts.isImportDeclaration).map(({ moduleSpecifier }) => moduleSpecifier as ts.StringLiteral);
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
