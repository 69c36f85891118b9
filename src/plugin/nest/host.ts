import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type * as ts from 'typescript';

/** The TypeScript that the Nest CLI builds with. Its nodes and the generator's are numbered differently. */
export type Host = typeof ts;

/** Looks where the CLI does: in the project, then beside itself. */
export function loadHost(): Host {
  const require = createRequire(resolve('package.json'));
  const cli = require.resolve(process.argv[1] ?? '.');
  return require(require.resolve('typescript', { paths: [process.cwd(), cli] })) as Host;
}

export const tsconfigOf = (program: ts.Program) => program.getCompilerOptions().configFilePath as string | undefined;

/** Makes parsed nodes like those of a factory, so that they can be printed in another file. */
export function detach<Node extends ts.Node>(host: Host, node: Node): Node {
  host.forEachChild(
    node,
    (child) => void detach(host, child),
    (list) => host.setTextRange(list, { pos: -1, end: -1 }).forEach((child) => detach(host, child)),
  );
  return Object.assign(node, { pos: -1, end: -1, flags: node.flags | host.NodeFlags.Synthesized });
}

/** A throw would end a watch, and the start of the application refuses the same faults. */
export function report(errors: string[]): void {
  for (const error of errors) console.error(`toolwright: ${error}`);
  if (errors.length > 0) process.exitCode = 1;
}
