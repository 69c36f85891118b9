import { basename, dirname, join, resolve } from 'node:path';
import { SDK_TABLES_KEY, sdkKey } from '../../schema/sdk-method.js';
import { type SourceNotes, digestOf } from '../../schema/source-notes.js';
import { SCHEMAS_VERSION } from '../../schema/stored-signature.js';
import { jsonLiteral } from '../as-code.js';
import { contains, ts } from '../compiler.js';
import { Imports } from '../imports.js';
import { projectView } from '../project-view.js';
import type { Project } from '../project.js';
import { type Draft, HEADING, renderChecks } from '../render.js';
import { SHAPE_TYPES } from '../shape-types.js';
import { ShapeWriter } from '../shapes.js';
import type { FoundCall } from './calls.js';
import { keyedMethods } from './keyed-methods.js';

/** An API's objects refer to each other, so following a result further would compare the whole API. */
const RESULT_DEPTH = 7;
const ASK = '__toolwright_ask';

/** A conditional type sees only so many overloads, and repeats the first where there are fewer. A generic
 * method may not extend what was inferred from it, hence `Function`. */
const OVERLOADS = [0, 1, 2, 3, 4, 5];
const TYPES = [
  ...SHAPE_TYPES.filter((line) => !line.startsWith('type $Lacking')),
  `type $Overloads<M> = NonNullable<M> extends { ${OVERLOADS.map((n) => `(...p: infer P${n}): infer R${n}`).join('; ')} } | Function`,
  `  ? { takes: $Shape<${OVERLOADS.map((n) => `$Listed<P${n}>`).join(' | ')}>; gives: $Shape<${OVERLOADS.map((n) => `R${n}`).join(' | ')}> } : never;`,
  'type $Listed<P> = { [I in keyof P & `${number}`]: P[I] } & { count: P["length" & keyof P] };',
];

/** By `ASK` and a call's index, the shapes of its object's methods as the project's own compiler sees them. */
function askShapes(project: Project, program: ts.Program, calls: FoundCall[]) {
  const texts = new Map<string, string>();
  const edits = calls.flatMap(
    (
      {
        node,
        node: {
          arguments: [object = node],
        },
      },
      index,
    ) => {
      const file = node.getSourceFile();
      return [
        { file, at: object.getStart(), text: `${ASK}(${index}, ` },
        { file, at: object.end, text: ').object' },
      ];
    },
  );
  const asking = `declare function ${ASK}<T>(call: number, object: T): { object: T; shapes: { [K in keyof T]-?: $Overloads<T[K]> } };`;
  for (const { file, at, text } of edits.sort((a, b) => b.at - a.at)) {
    const before = texts.get(resolve(file.fileName)) ?? [file.text, asking, ...TYPES].join('\n');
    texts.set(resolve(file.fileName), before.slice(0, at) + text + before.slice(at));
  }
  const view = projectView(project, program, texts);
  const checker = view.getTypeChecker();
  const answers: ts.Type[] = [];
  for (const path of texts.keys()) {
    contains(view.getSourceFile(path) as ts.SourceFile, (node) => {
      if (ts.isCallExpression(node) && node.expression.getText() === ASK)
        answers[Number(node.arguments[0]?.getText())] = checker.getTypeAtLocation(node);
      return false;
    });
  }
  const field = (type: ts.Type | undefined, name: string) => {
    const symbol = type?.getProperty(name);
    return symbol ? checker.getTypeOfSymbol(symbol) : checker.getAnyType();
  };
  return { checker, at: (call: number, ...path: string[]) => path.reduce(field, field(answers[call], 'shapes')) };
}

/**
 * The generated module that serves `toolsFrom`. It imports nothing, so that it loads before any file that calls that.
 * It cannot name the objects, so it adds to an interface that the type of `toolsFrom` consults, and a stale schema
 * fails to compile at the call itself.
 */
export function sdkModule(project: Project, program: ts.Program, draft: Draft, notes: SourceNotes | undefined) {
  const { calls } = draft;
  if (calls.length === 0) return undefined;
  const { methods, errors } = keyedMethods(calls);

  const shapes = askShapes(project, program, calls);
  const [taken, given] = [new ShapeWriter(shapes.checker), new ShapeWriter(shapes.checker, RESULT_DEPTH)];
  const shapesByKey = new Map<string, Set<string>>();
  for (const [index, { methods: listed, prefix = '' }] of calls.entries()) {
    for (const name of Object.keys(listed)) {
      const key = sdkKey(prefix, name);
      const [takes, gives] = [
        taken.write(shapes.at(index, name, 'takes')),
        given.write(shapes.at(index, name, 'gives')),
      ];
      shapesByKey.set(key, new Set(shapesByKey.get(key)).add(`{ takes: ${takes}; gives: ${gives} }`));
    }
  }

  const checks = [...shapesByKey].flatMap(([key, known]) =>
    [...known].map((shape) => {
      const message = 'This method has changed. Run `npx toolwright generate`.';
      // Modules that are compiled together may have the same key.
      const name = JSON.stringify(`${key} ${digestOf(`${notes?.module ?? ''}${shape}`)}`);
      return `    ${name}: $Same<$Overloads<Method>, ${shape}, "${message}">;`;
    }),
  );
  const lines = [
    ...HEADING,
    'export {};',
    '',
    `((globalThis as Record<symbol, object[] | undefined>)[Symbol.for("${SDK_TABLES_KEY}")] ??= []).push({`,
    `  version: ${SCHEMAS_VERSION},`,
    `  checks: ${renderChecks(notes)},`,
    '  methods: {',
    ...Object.entries(methods).map(
      ([key, method]) => `    ${JSON.stringify(key)}: JSON.parse(${jsonLiteral(method)}),`,
    ),
    '  },',
    '});',
    '',
    'declare global {',
    '  interface ToolwrightGenerated<Method> extends $sdk.Checks<Method> {}',
    '}',
    '',
    'declare namespace $sdk {',
    '  interface Checks<Method> {',
    ...checks,
    '  }',
    ...TYPES.map((line) => `  ${line}`),
    ...[...new Map([...taken.aliases, ...given.aliases])].map(([name, shape]) => `  type ${name} = ${shape};`),
    '}',
    '',
  ];
  const path = join(dirname(draft.path), `sdks.${basename(draft.path)}`);
  const specifier = new Imports(program, draft.path).specifierOf(path);
  const hint = `Import ${basename(draft.path)} before any file that calls toolsFrom().`;
  return { path, specifier, text: lines.join('\n'), tools: shapesByKey.size, hint, errors };
}
