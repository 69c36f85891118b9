import { relative } from 'node:path';
import type { StoredSignature } from '../schema/stored-signature.js';
import { faultsInOptions } from './check-options.js';
import type { ts } from './compiler.js';
import type { MarkClass } from './reading.js';
import { refusedParameters } from './refusals.js';
import { type Toolset, nameOf } from './toolsets.js';

/** The output that signatures are read for. */
export interface Destination {
  markClass: MarkClass;
  /** The classes that it has marked, by their markers. */
  classes: Map<number, ts.ClassLikeDeclaration>;
  /** Whether an ancestor gets schemas of its own. */
  has: (ancestor: ts.ClassLikeDeclaration) => boolean;
}

/** The signatures to store on a class, and what extraction would refuse: each fault has a place, cause and remedy. */
export function storedMethods(
  checker: ts.TypeChecker,
  toolset: Toolset,
  { markClass, classes, has }: Destination,
): { methods: Record<string, StoredSignature>; faults: string[] } {
  const { declaration, tools } = toolset;
  const methods: Record<string, StoredSignature> = {};
  const faults: string[] = [];
  for (const tool of tools) {
    const isPackaged = tool.owner.getSourceFile().isDeclarationFile;
    const ownerHasIt = tool.owner !== declaration && (isPackaged || has(tool.owner));
    const signature = ownerHasIt && !tool.specialised ? undefined : tool.read(markClass);
    if (!signature) continue;
    methods[tool.name] = signature;
    for (const member of tool.marked.filter(({ parent }) => parent === declaration))
      for (const fault of faultsInOptions(checker, member, signature))
        faults.push(`${placeOf(member)}: ${nameOf(declaration)}.${tool.name}: ${fault}`);
    const place = `${placeOf(tool.marked[0] ?? declaration)}: ${nameOf(declaration)}.${tool.name}`;
    for (const [name, problem] of refusedParameters(checker, toolset, tool, signature, classes))
      faults.push(`${place}(${name}): ${problem}`);
  }
  return { methods, faults };
}

export function placeOf(node: ts.Node): string {
  const file = node.getSourceFile();
  return `${relative('.', file.fileName)}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}
