import { TypeWriter, comment, declareAliases, propertyName } from '../core/type-writer.js';
import type { JsonSchema, Tool } from '../index.js';
import { mapSubschemas, withoutPaths } from '../schema/index.js';
import { groupBy } from './group-by.js';

export const TYPES_HEADER = 'Written by `toolwright types`.';

export interface ToolGroup {
  /** The name of the agent that has them, or `''`. */
  owner: string;
  tools: readonly Tool[];
}

/** A module of types alone, with no import: for each group, the `{ name: { input, output } }` that `UIMessage` takes. */
export function renderPageTypes(groups: ToolGroup[]): string {
  const aliases = new Map<string, string>();
  const taken = new Set<string>();
  const declarations = groups.flatMap(({ owner, tools }) => {
    const base = typeNameOf(owner);
    let name = base;
    for (let n = 2; taken.has(name); n++) name = `${base}${n}`;
    taken.add(name);
    const members = [...groupBy(tools, (tool) => tool.name)].flatMap((group) => memberLines(group, aliases));
    // An interface would not pass for the `Record` that `UIMessage` asks for.
    return ['', `export type ${name} = {`, ...members, '};'];
  });
  const header = [`// ${TYPES_HEADER} Run it again instead of editing this file.`, '/* eslint-disable */'];
  return [...header, ...declarations, '', ...declareAliases(aliases).map((line) => `${line}\n`)]
    .join('\n')
    .replaceAll('\r', '');
}

/** `support desk` gives `SupportDeskTools`. */
function typeNameOf(owner: string): string {
  const words = owner.match(/[\p{L}\p{Nd}]+/gu) ?? [];
  return `${words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join('')}Tools`.replace(
    /^(?=\p{Nd})/u,
    'Agent',
  );
}

/** Two agents of a team may each have a tool of one name, and a page may then meet either. */
function memberLines([name, namesakes]: [string, Tool[]], aliases: Map<string, string>): string[] {
  const either = (schemaOf: (tool: Tool) => JsonSchema) =>
    [...new Set(namesakes.map((tool) => new TypeWriter(schemaOf(tool), name, aliases).type()))].join(' | ');
  return [
    `  ${comment(namesakes[0]?.description ?? '').trim()}`,
    `  ${propertyName(name)}: {`,
    `    input: ${either((tool) => tool.inputSchema)};`,
    `    output: ${either(leavingSchema)};`,
    '  };',
  ];
}

/** `returnType` comes first, since it alone knows the fields that a class hides or renames on the way out. */
function leavingSchema({ returnType, outputSchema = {}, omit = [] }: Tool): JsonSchema {
  return withFilesAsText(withoutPaths(returnType ?? outputSchema, omit));
}

/** The two members of `Attachment`. */
const FILE_SHAPES = ['image: type url', 'file: filename type url'];

function shapeOf(schema: JsonSchema | boolean): string {
  const { properties = {} } = Object(schema) as JsonSchema;
  const { const: only, enum: kinds = [only] } = Object(properties.type) as JsonSchema;
  return `${kinds.map((kind) => (typeof kind === 'string' ? kind : '')).join()}: ${Object.keys(properties).sort().join(' ')}`;
}

/** An image or a file travels beside its result, where a note stands in its place. */
function withFilesAsText(schema: JsonSchema): JsonSchema {
  const node = mapSubschemas(schema, withFilesAsText);
  const shapes = node.anyOf?.map(shapeOf) ?? [];
  if (!FILE_SHAPES.every((shape) => shapes.includes(shape))) return node;
  const anyOf = node.anyOf?.map((branch) =>
    FILE_SHAPES.includes(shapeOf(branch)) ? { type: 'string' as const } : branch,
  );
  return { ...node, anyOf };
}
