import type * as ts from 'typescript';
import { ToolwrightError } from '../../core/errors.js';
import { Embedder, type Embedding } from '../../generator/index.js';
import { emitAlso } from './emit-also.js';
import { graft } from './graft.js';
import { loadHost, report, tsconfigOf } from './host.js';
import { touchOnChange } from './touch.js';

/** By tsconfig, since one process may build several applications, and a watch many rounds. */
const embedders = new Map<string | undefined, Embedder>();
/** What each program's files came to. The CLI asks for a transformer once for each file that it emits. */
const rounds = new WeakMap<ts.Program, Map<string, Embedding>>();
/** For each file in each application, the insertions that its output has. */
const emitted = new Map<string, string>();

/**
 * The Nest CLI's hook for its tsc and webpack builders: a transformer that gives each class its schemas.
 */
export function before(_options: unknown, program: ts.Program): ts.TransformerFactory<ts.SourceFile> {
  const host = loadHost();
  const tsconfig = tsconfigOf(program);
  const format = (file: ts.SourceFile) => file.impliedNodeFormat ?? program.getCompilerOptions().module;
  const requires = program
    .getSourceFiles()
    .some((it) => !it.isDeclarationFile && format(it) === host.ModuleKind.CommonJS);
  const embedder = embedders.get(tsconfig) ?? new Embedder({ tsconfig, requires });
  embedders.set(tsconfig, embedder);
  // Only ts-loader sets this. It keeps one transformer for a whole watch, and reports a throw as a module's error.
  const isWebpack = program.getCompilerOptions().suppressOutputPathCheck === true;

  const embedding = isWebpack ? forWebpack : forTsc(program, embedder);
  function forWebpack({ fileName, text }: ts.SourceFile): Embedding {
    const found = embedder.embed(fileName, text);
    touchOnChange(fileName, [...found.dependencies, ...found.missing]);
    if (found.errors.length > 0) throw new ToolwrightError('invalid_schema', found.errors.join('\n'));
    return found;
  }
  return (context) => (file) => {
    const insertions = embedding(file)?.insertions ?? [];
    return insertions.length > 0 ? graft(host, context, file, insertions) : file;
  };
}

function forTsc(program: ts.Program, embedder: Embedder): (file: ts.SourceFile) => Embedding | undefined {
  let round = rounds.get(program);
  if (!round) {
    const sources = program
      .getSourceFiles()
      .filter((file) => !file.isDeclarationFile && !program.isSourceFileFromExternalLibrary(file));
    round = new Map(sources.map(({ fileName, text }) => [fileName, embedder.embed(fileName, text)]));
    rounds.set(program, round);
    report([...round.values()].flatMap(({ errors }) => errors));

    const changed = sources.filter(({ fileName }) => {
      const key = `${tsconfigOf(program) ?? ''} ${fileName}`;
      const [last, now] = [emitted.get(key) ?? '[]', JSON.stringify(round?.get(fileName)?.insertions)];
      emitted.set(key, now);
      return now !== last;
    });
    emitAlso(program, changed);
  }
  return ({ fileName }) => round.get(fileName);
}
