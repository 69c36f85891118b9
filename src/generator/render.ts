import { SCHEMAS_KEY, SCHEMAS_VERSION, type StoredSignature } from '../schema/stored-signature.js';
import type { ClassImport } from './imports.js';

export const GENERATED_HEADER = 'Written by `toolwright generate`.';

export interface RenderedToolset {
  $class: number;
  name: string;
  methods: Record<string, StoredSignature>;
}

/**
 * Writes the generated module. It touches its imports only when called, so that an import cycle with the entry file is
 * harmless and no bundler drops it. Each parameter has a line of its own, so that a diff shows what changed.
 */
export function renderModule(toolsets: RenderedToolset[], imports: ClassImport[]): string {
  const taken = new Set(['Date', 'Object', 'Symbol', 'register', 'registerSchemas']);
  const lines: string[] = [];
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
  const code = (value: unknown) =>
    JSON.stringify(value).replace(/\{"\$class":(\d+|"Date")\}/g, (_, id: string) =>
      id === '"Date"' ? 'Date' : refer(+id),
    );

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
  const register = [
    'function register(toolset: object, name: string, methods: object): void {',
    `  const value = { version: ${SCHEMAS_VERSION}, name, methods };`,
    `  Object.defineProperty(toolset, Symbol.for("${SCHEMAS_KEY}"), { value, configurable: true });`,
    '}',
    '',
  ];
  return [
    `// ${GENERATED_HEADER} Run it again instead of editing this file.`,
    '/* eslint-disable */',
    ...lines,
    '',
    '/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */',
    'export function registerSchemas(): void {',
    ...body,
    '}',
    '',
    ...(body.length > 0 ? register : []),
  ].join('\n');
}
