import type { SourceNotes } from '../schema/source-notes.js';
import { CANARY, SCHEMAS_KEY, SCHEMAS_VERSION, type StoredSignature } from '../schema/stored-signature.js';
import { asCode } from './as-code.js';
import type { ts } from './compiler.js';
import type { ClassImport } from './imports.js';
import type { FoundCall } from './sdk/calls.js';
import { SHAPE_TYPES } from './shape-types.js';

export const GENERATED_HEADER = 'Written by `toolwright generate`.';

const RESERVED =
  `AsyncIterable Awaited Date Function Iterable JSON NonNullable Object Pick PromiseLike Record Symbol checks
  register registerSchemas`.split(/\s+/);

export interface RenderedToolset {
  $class: number;
  name: string;
  methods: Record<string, StoredSignature>;
  /** By method, the places of the parameters whose types make its schema. */
  shown: Record<string, number[]>;
}

/** A module whose schemas have been read. */
export interface Draft {
  path: string;
  toolsets: RenderedToolset[];
  imports: ClassImport[];
  calls: FoundCall[];
  /** The files that declare its toolsets, or call `toolsFrom`. */
  files: ts.SourceFile[];
  errors: string[];
}

/** What a module is checked against when it is built. */
export interface Expectations {
  /** The shape of each method, in their order. */
  shapes: string[];
  aliases: Map<string, string>;
}

export const HEADING = [`// ${GENERATED_HEADER} Run it again instead of editing this file.`, '/* eslint-disable */'];

/** The expression for a table's `checks`. Each digest has a line of its own, so that two branches' edits merge. */
export function renderChecks(notes: SourceNotes | undefined): string {
  const lines = (value: object) =>
    Object.entries(value).map(([key, item]) => `      ${JSON.stringify(key)}: ${JSON.stringify(item)},`);
  const { tools = {}, files = {}, ...about } = notes ?? {};
  const noted = [
    '  notes: {',
    `    ...${JSON.stringify(about)},`,
    ...['    tools: {', ...lines(tools), '    },'],
    ...['    files: {', ...lines(files), '    },'],
    '  },',
  ];
  return ['{', `  canary: (${CANARY}: unknown): unknown => ${CANARY},`, ...(notes ? noted : []), '}'].join('\n');
}

/** Whether two modules differ at most in the digests of their source files, as after an edit to a method's body. */
export function sameSchemas(one: string, other: string): boolean {
  const bare = (text: string) => text.replace(/^ {4}files: \{$[^]*?^ {4}\},$/gm, '');
  return bare(one) === bare(other);
}

/**
 * Writes the generated module. It touches its imports only when called, so that an import cycle with the entry file is
 * harmless and no bundler drops it. Each parameter has a line of its own, so that a diff shows what changed.
 */
export function renderModule(
  toolsets: RenderedToolset[],
  imports: ClassImport[],
  expected?: Expectations,
  notes?: SourceNotes,
  loadsFirst?: string,
): string {
  const taken = new Set(RESERVED);
  const lines = loadsFirst ? [`import ${JSON.stringify(loadsFirst)};`] : [];
  const expressions = new Map<number, string>();
  const refer = (index: number): string => {
    const entry = imports[index];
    if (entry && !expressions.has(index)) {
      const [exported = 'default', ...members] = entry.path;
      const base = members.length > 0 ? exported : entry.name;
      let local = base;
      for (let n = 2; taken.has(local); n++) local = `${base}${n}`;
      taken.add(local);
      const binding = exported === 'default' ? local : `{ ${exported === local ? local : `${exported} as ${local}`} }`;
      lines.push(`import ${binding} from ${JSON.stringify(entry.specifier)};`);
      expressions.set(index, [local, ...members].join('.'));
    }
    return expressions.get(index) ?? '';
  };
  const code = (value: unknown) => asCode(value, refer);

  const renderMethod = ([name, signature]: [string, StoredSignature]) => [
    `    ${code(name)}: {`,
    ...Object.entries<unknown>({ ...signature }).flatMap(([key, value]) => {
      if (value === undefined) return [];
      if (key !== 'parameters' || signature.parameters.length === 0) return [`      ${key}: ${code(value)},`];
      return ['      parameters: [', ...signature.parameters.map((it) => `        ${code(it)},`), '      ],'];
    }),
    '    },',
  ];
  const body = toolsets.flatMap(({ $class, name, methods }) => [
    `  register(${refer($class)}, ${code(name)}, {`,
    ...Object.entries(methods).flatMap(renderMethod),
    '  });',
  ]);
  const assertions = toolsets
    .flatMap(({ $class, name, shown }) =>
      Object.entries(shown).map(([method, places]) => ({ $class, name, method, places })),
    )
    .map(({ $class, name, method, places }, index) => {
      const now = `$Method<(typeof ${refer($class)}.prototype & $Lacking)[${code(method)}], ${places.join(' | ') || 'never'}>`;
      const message = `${name}.${method} has changed. Run \`npx toolwright generate\`.`;
      return `  true satisfies $Same<${now}, ${expected?.shapes[index] ?? 'never'}, ${code(message)}>;`;
    });
  const register = [
    `const checks = ${renderChecks(notes)};`,
    '',
    'function register(toolset: object, name: string, methods: object): void {',
    `  const value = { version: ${SCHEMAS_VERSION}, name, methods, checks };`,
    `  Object.defineProperty(toolset, Symbol.for("${SCHEMAS_KEY}"), { value, configurable: true });`,
    '}',
    '',
    ...SHAPE_TYPES,
    ...[...(expected?.aliases ?? [])].map(([name, shape]) => `type ${name} = ${shape};`),
    '',
  ];
  return [
    ...HEADING,
    ...lines,
    '',
    '/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */',
    'export function registerSchemas(): void {',
    ...body,
    ...assertions,
    '}',
    '',
    ...(body.length > 0 ? register : []),
  ].join('\n');
}
