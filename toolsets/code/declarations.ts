import { TypeWriter, comment, declareAliases, propertyName } from '../../src/core/type-writer.js';
import type { ToolSpec } from '../../src/index.js';

export const resultType = (tool?: ToolSpec) => tool?.outputSchema ?? tool?.expectedOutput;

/** Only what a tool gives, for a model that is shown its arguments anyway. */
export function declareResult(tool: ToolSpec): string {
  const aliases = new Map<string, string>();
  const type = new TypeWriter(resultType(tool) ?? {}, tool.name, aliases).type();
  return [`${tool.name} gives ${type}`, ...declareAliases(aliases)].join('\n');
}

/**
 * The TypeScript declarations of tools, as a script sees them.
 *
 * @example
 * declareTools(extractTools(new Calculator()));
 * // declare const tools: { add(args: { a: number; b: number }): Promise<number>; };
 */
export function declareTools(tools: Iterable<ToolSpec>): string {
  const aliases = new Map<string, string>();
  const methods = Array.from(tools, (tool) => {
    const { name, description, inputSchema } = tool;
    const [input, output] = [inputSchema, resultType(tool)].map((schema = {}) =>
      new TypeWriter(schema, name, aliases).type(),
    );
    const optional = !inputSchema.required?.length && inputSchema.properties && !inputSchema.anyOf ? '?' : '';
    const parameter = input === '{}' ? '' : `args${optional}: ${input ?? ''}`;
    return `  ${comment(description).trim()}\n  ${propertyName(name)}(${parameter}): Promise<${output ?? ''}>;`;
  });
  return [...declareAliases(aliases), 'declare const tools: {', ...methods, '};'].join('\n');
}
