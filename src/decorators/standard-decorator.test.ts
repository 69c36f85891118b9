import { extractTools, tool } from 'toolwright';
import ts from 'typescript';

test("a base class that extracts its own tools sees its subclass's decorators", () => {
  const source = `
    const schema = { type: 'object' };
    class Base {
      tools = extractTools(this);
      @tool('Remove.', { schema }) remove() {}
    }
    class Careful extends Base {
      @tool({ needsApproval: true }) remove() {}
      @tool('Restore.', { schema }) restore() {}
    }
    return [new Careful().tools, new Base().tools];`;
  // This project's own tests are compiled with legacy decorators.
  const compiled = ts.transpile(source, { target: ts.ScriptTarget.ES2022 });
  const registries = new Function('tool', 'extractTools', compiled)(tool, extractTools);
  const described = registries.map(({ tools }) => tools.map(({ name, needsApproval }) => `${name} ${!!needsApproval}`));
  expect(described).toEqual([['remove true', 'restore false'], ['remove false']]);
});
