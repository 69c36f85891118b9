import { dirname } from 'node:path';
import { ts } from './compiler.js';
import type { ClassImport } from './imports.js';
import { projectView } from './project-view.js';
import { type Project, nearestPackageJson } from './project.js';
import { type Expectations, type RenderedToolset, renderModule } from './render.js';
import { ShapeWriter } from './shapes.js';
import { takeNotes } from './take-notes.js';

/** A module whose schemas have been read. */
export interface Draft {
  path: string;
  toolsets: RenderedToolset[];
  imports: ClassImport[];
  /** The declarations of its methods. */
  members: ts.Node[];
  errors: string[];
}

/**
 * Works out what each module is to assert, by asking a compiler the very questions that the module will ask the
 * project's. So the two can differ only if the source has changed.
 */
export function expectationsOf(project: Project, program: ts.Program, drafts: Draft[]): Expectations[] {
  const questions = new Map(drafts.map(({ path, toolsets, imports }) => [path, renderModule(toolsets, imports)]));
  const view = projectView(project, program, questions);
  const checker = view.getTypeChecker();
  return drafts.map(({ path, members }) => {
    const writer = new ShapeWriter(checker);
    const shapes: string[] = [];
    const visit = (node: ts.Node): void => {
      const asked = ts.isSatisfiesExpression(node) && (node.type as ts.TypeReferenceNode).typeArguments?.[0];
      if (asked) shapes.push(writer.write(checker.getTypeFromTypeNode(asked)));
      else ts.forEachChild(node, visit);
    };
    visit(view.getSourceFile(path) as ts.SourceFile);
    // The package's folder is above the build's output too, which a monorepo's tsconfig is not.
    const root = dirname(nearestPackageJson(path) ?? project.configs[0] ?? path);
    const notes = takeNotes(program, [...members, ...writer.fields], root, path);
    return { shapes, aliases: writer.aliases, notes };
  });
}
