import type * as ts from 'typescript';

/**
 * An incremental build emits a file again only if it was edited, whereas its schemas also follow the types that it
 * imports. This adds such files to the program's first emit, with the same transformers as the rest.
 */
export function emitAlso(program: ts.Program, files: ts.SourceFile[]): void {
  const emit = program.emit.bind(program);
  const waiting = new Set(files);
  program.emit = (target, write, token, onlyDeclarations, transformers, ...others) => {
    if (target && transformers)
      for (const file of waiting)
        if (file !== target || onlyDeclarations) emit(file, write, token, false, transformers);
    if (transformers) waiting.clear();
    return emit(target, write, token, onlyDeclarations, transformers, ...others);
  };
}
