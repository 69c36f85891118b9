import type { JsonSchema, Tool } from '../index.js';
import { groupBy } from './group-by.js';
import { estimateTokens } from './lint/tokens.js';
import { loadModule } from './load-module.js';
import type { JsonOptions, ModuleOptions } from './options.js';
import { previewGuidance } from './preview-guidance.js';
import { EXIT, colors, count, inline, print, printJson } from './terminal/output.js';

const { bold, cyan, dim, yellow } = colors;

/** `toolwright list`. */
export async function runList(module: string, options: ModuleOptions & JsonOptions): Promise<number> {
  const { tools, agents } = await loadModule(module, { ...options, describeOnly: true });
  const tokens = tools.tools.reduce((sum, tool) => sum + estimateTokens(tool), 0);
  const guidance = await previewGuidance(tools.tools);
  if (options.json) {
    const team = agents.map(({ name, model, tools }) => ({ name, model: model.name, tools: namesOf(tools) }));
    printJson({ tools: tools.tools.map(summaryOf), guidance, agents: team, tokens });
    return EXIT.ok;
  }

  for (const [name, group] of groupBy(tools, ({ source }) => source?.toolset.name ?? 'Functions')) {
    print(bold(inline(name)), group.flatMap(linesOf).join('\n'), '');
  }
  for (const { tools, text, problem = '' } of guidance) {
    const lines = text?.split('\n') ?? [`That of ${tools.join(', ')} cannot be shown here: ${problem}`];
    print(bold('Guidance'), lines.map((line) => `  ${dim(inline(line, 200))}`).join('\n'), '');
  }
  for (const { name, model, tools } of agents) {
    print(
      `${bold(`Agent ${inline(name)}`)} ${dim(inline(model.name))}`,
      `  ${inline(namesOf(tools).join(', '), 200)}`,
      '',
    );
  }
  print(dim(`${count(tools.size, 'tool')}, about ${count(tokens, 'token')} in each request.`));
  return EXIT.ok;
}

const namesOf = (tools: Iterable<Tool>) => Array.from(tools, ({ name }) => name);

function summaryOf(tool: Tool) {
  const { name, origin, description, inputSchema, outputSchema, readOnly = false, idempotent = false } = tool;
  const needsApproval = typeof tool.needsApproval === 'function' ? 'sometimes' : (tool.needsApproval ?? false);
  const tokens = estimateTokens(tool);
  return { name, origin, description, readOnly, idempotent, needsApproval, tokens, inputSchema, outputSchema };
}

function linesOf(tool: Tool): string[] {
  const { name, description, inputSchema, readOnly, needsApproval } = summaryOf(tool);
  const owner = tool.source?.declaredIn[0];
  const marks = [
    readOnly && dim('read-only'),
    needsApproval && yellow(needsApproval === true ? 'needs approval' : 'may need approval'),
    owner && owner !== tool.source.toolset && dim(`from ${inline(owner.name)}`),
  ];
  const signature = inputSchema.properties ? fieldsOf(inputSchema, 0) : typeOf(inputSchema, 0);
  return [
    [`  ${cyan(name)}(${inline(signature)})`, ...marks.filter((mark) => typeof mark === 'string')].join('  '),
    `    ${dim(inline(description, 200))}`,
  ];
}

function fieldsOf({ properties = {}, required = [] }: JsonSchema, depth: number): string {
  const fields = Object.entries(properties).map(([name, field]) => {
    const initial = field.default === undefined ? '' : ` = ${JSON.stringify(field.default)}`;
    return `${name}${required.includes(name) || initial ? '' : '?'}: ${typeOf(field, depth + 1)}${initial}`;
  });
  return fields.join(', ');
}

/** A schema as TypeScript would write it, with the details of deep objects and long enums left out. */
function typeOf(schema: JsonSchema, depth: number): string {
  const values = schema.const === undefined ? schema.enum : [schema.const];
  const choices =
    values?.map((value) => JSON.stringify(value)) ??
    (schema.anyOf ?? schema.oneOf)?.map((branch) => typeOf(branch, depth)) ??
    [schema.type ?? (schema.$ref ? 'object' : 'unknown')].flat().map((type) => {
      if (type === 'object' && schema.properties && depth < 2) return `{ ${fieldsOf(schema, depth)} }`;
      if (type !== 'array' || !schema.items) return type;
      const item = typeOf(schema.items, depth);
      return /^[^{].* \| /.test(item) ? `(${item})[]` : `${item}[]`;
    });
  return (choices.length > 6 ? [...choices.slice(0, 5), '…'] : choices).join(' | ');
}
