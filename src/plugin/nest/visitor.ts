import { join } from 'node:path';
import type * as ts from 'typescript';
import { Registrar } from '../../generator/index.js';
import { detach, loadHost, report, tsconfigOf } from './host.js';

/**
 * The Nest CLI's hook for its SWC builder, which runs no transformer. With `typeCheck` on, the CLI prints what this
 * collects in its metadata.ts, and `ToolwrightModule` reads it from there.
 */
export class ReadonlyVisitor {
  readonly typeImports = {};
  readonly #folder: string;
  #registrar: Registrar | undefined;

  constructor({ pathToSource }: { pathToSource: string }) {
    this.#folder = pathToSource;
  }

  visit(program: ts.Program): void {
    this.#registrar ??= new Registrar(tsconfigOf(program) ?? '.');
  }

  collect(): Record<string, ts.Expression> {
    if (!this.#registrar) return {};
    const { code, errors } = this.#registrar.write(join(this.#folder, 'metadata.ts'));
    report(errors);
    const host = loadHost();
    const { statements } = host.createSourceFile(
      'schemas.ts',
      `export default { register: ${code} }`,
      host.ScriptTarget.Latest,
    );
    return { schemas: detach(host, (statements[0] as ts.ExportAssignment).expression) };
  }
}
