import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as ts from 'typescript';
import { Registrar, SDK_TABLE_FILE } from '../../generator/index.js';
import { detach, loadHost, report, tsconfigOf } from './host.js';

/**
 * The Nest CLI's hook for its SWC builder, which runs no transformer. With `typeCheck` on, the CLI prints what this
 * collects in its metadata.ts, and `ToolwrightModule` reads it from there. `toolsFrom` cannot wait for that module, so
 * its schemas go to a file in the output.
 */
export class ReadonlyVisitor {
  readonly typeImports = {};
  readonly #folder: string;
  #registrar: Registrar | undefined;
  #output = 'dist';

  constructor({ pathToSource }: { pathToSource: string }) {
    this.#folder = pathToSource;
  }

  visit(program: ts.Program): void {
    this.#registrar ??= new Registrar(tsconfigOf(program) ?? '.');
    this.#output = program.getCompilerOptions().outDir ?? this.#output;
  }

  collect(): Record<string, ts.Expression> {
    if (!this.#registrar) return {};
    const { code, sdks, errors } = this.#registrar.write(join(this.#folder, 'metadata.ts'));
    report(errors);
    mkdirSync(this.#output, { recursive: true });
    if (sdks) writeFileSync(join(this.#output, SDK_TABLE_FILE), JSON.stringify(sdks));
    else rmSync(join(this.#output, SDK_TABLE_FILE), { force: true });
    const host = loadHost();
    const { statements } = host.createSourceFile(
      'schemas.ts',
      `export default { register: ${code} }`,
      host.ScriptTarget.Latest,
    );
    return { schemas: detach(host, (statements[0] as ts.ExportAssignment).expression) };
  }
}
