import { SCHEMAS_KEY, SCHEMAS_VERSION } from '../../schema/stored-signature.js';
import { classOf, ts } from '../compiler.js';
import { toolDecorator } from '../decorators.js';
import { instanceMadeBy, listedMethods } from '../listed.js';
import { asCode } from '../as-code.js';
import { sdkCalls, sdkInsertions } from '../sdk/calls.js';
import { storedMethods } from '../stored-methods.js';
import { type Toolset, findToolsets, nameOf, readToolset } from '../toolsets.js';
import { type Linking, References } from './references.js';

/** Text to put before the character at an offset. Only text at the end of the file has line breaks. */
export interface Insertion {
  at: number;
  text: string;
}

/** Adds to the schemas of a class that is declared elsewhere. */
const ADD_SCHEMAS = `
function __toolwright_add<T>(toolset: T, added: () => any): T {
  if (typeof toolset !== "function") return toolset;
  const { Object, Symbol } = globalThis;
  const key = Symbol.for("${SCHEMAS_KEY}");
  const before = Object.getOwnPropertyDescriptor(toolset, key);
  const get = () => {
    const [own, more] = [before?.get?.() ?? before?.value, added()];
    return { ...own, ...more, methods: { ...own?.methods, ...more.methods } };
  };
  return Object.defineProperty(toolset, key, { get, configurable: true });
}`;

/** A class inside a function may use that function's type parameters, which only its subclasses can fill in. */
const knowsItsTypes = (declaration: ts.Node) => !ts.findAncestor(declaration, ts.isFunctionLike)?.typeParameters;

/** The text that gives a file's classes their schemas, and those that it lists theirs. */
export function insertionsFor(
  program: ts.Program,
  file: ts.SourceFile,
  linking: Linking,
): { insertions: Insertion[]; errors: string[]; hasTools: boolean } {
  const checker = program.getTypeChecker();
  const references = new References(program, file, linking);
  const insertions: Insertion[] = [];
  const errors: string[] = [];

  const tableFor = (toolset: Toolset, place: ts.Node, has: (ancestor: ts.Node) => boolean) => {
    const { expressions, ...destination } = references.at(place);
    const { methods, faults } = storedMethods(checker, toolset, { ...destination, has });
    errors.push(...faults);
    if (Object.keys(methods).length === 0) return undefined;
    const table = { version: SCHEMAS_VERSION, name: nameOf(toolset.declaration), methods };
    return asCode(
      table,
      (index) => expressions[index] ?? '',
      (name) => references.global(name, place),
    );
  };

  const toolsets = findToolsets(checker, file, (member) => toolDecorator(checker, member) !== undefined);
  for (const toolset of toolsets) {
    const { declaration } = toolset;
    if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient) continue;
    const table = tableFor(toolset, declaration, knowsItsTypes);
    // A getter needs no name for its class, and reads its imports only once every module has loaded.
    const key = `${references.global('Symbol', declaration)}.for("${SCHEMAS_KEY}")`;
    if (table) insertions.push({ at: declaration.end - 1, text: `;static get [${key}](): any { return ${table}; }` });
  }

  const listed = listedMethods(checker, [file]);
  const calls = new Set([...listed.values()].flat());
  for (const call of calls) {
    const [controller] = call.arguments;
    const instance = controller && instanceMadeBy(checker, controller);
    const declaration = instance && classOf(instance);
    if (!declaration) continue;
    const toolset = readToolset(checker, declaration, (member) => listed.get(member)?.includes(call) ?? false);
    const table = tableFor(toolset, call, () => false);
    if (!table) continue;
    insertions.push({ at: controller.getStart(), text: '__toolwright_add(' });
    insertions.push({ at: controller.end, text: `, () => (${table}))` });
  }
  if (calls.size > 0) insertions.push({ at: file.end, text: ADD_SCHEMAS });

  const sdks = sdkCalls(checker, [file]);
  insertions.push(...sdkInsertions(sdks, file));
  errors.push(...sdks.flatMap((call) => call.errors));

  insertions.push(...placeImports(file, references.declarations, linking));
  return { insertions, errors, hasTools: toolsets.length + calls.size + sdks.length > 0 };
}

/** After the file's own imports, so that modules load in the same order as before. */
function placeImports(file: ts.SourceFile, declarations: string[], { bundles }: Linking): Insertion[] {
  if (declarations.length === 0) return [];
  // A loader that checks types may object to an extension, and a comment to stop it needs a line of its own.
  if (bundles) return [{ at: file.end, text: declarations.map((it) => `\n// @ts-ignore\n${it}`).join('') }];
  // A compiler's `require` runs where the import stood.
  return [{ at: file.statements.findLast(ts.isImportDeclaration)?.end ?? file.end, text: `;${declarations.join('')}` }];
}
