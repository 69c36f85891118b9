import { ts } from './compiler.js';
import { projectView } from './project-view.js';
import type { Project } from './project.js';
import { type Draft, type Expectations, renderModule } from './render.js';
import { ShapeWriter } from './shapes.js';

/**
 * Works out what each module is to assert, by asking a compiler the very questions that the module will ask the
 * project's. So the two can differ only if the source has changed.
 */
export function expectationsOf(project: Project, program: ts.Program, drafts: Draft[]): Expectations[] {
  const questions = new Map(drafts.map(({ path, toolsets, imports }) => [path, renderModule(toolsets, imports)]));
  const view = projectView(project, program, questions);
  const checker = view.getTypeChecker();
  return drafts.map(({ path }) => {
    const writer = new ShapeWriter(checker);
    const shapes: string[] = [];
    const visit = (node: ts.Node): void => {
      const asked = ts.isSatisfiesExpression(node) && (node.type as ts.TypeReferenceNode).typeArguments?.[0];
      if (asked) shapes.push(writer.write(checker.getTypeFromTypeNode(asked)));
      else ts.forEachChild(node, visit);
    };
    visit(view.getSourceFile(path) as ts.SourceFile);
    return { shapes, aliases: writer.aliases };
  });
}
