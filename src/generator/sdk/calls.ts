import { resolve } from 'node:path';
import type { SdkCall, SdkMethods } from '../../schema/sdk-method.js';
import { jsonLiteral } from '../as-code.js';
import { contains, symbolAt, ts } from '../compiler.js';
import { placeOf } from '../stored-methods.js';
import { readSdkMethod } from './read-method.js';

export const SDK_LISTER = 'toolsFrom';

export interface FoundCall {
  node: ts.CallExpression;
  methods: SdkMethods;
  /** `''` with no prefix, and nothing where it is worked out as the program runs. */
  prefix: string | undefined;
  /** Each names a place, a cause and a remedy. */
  errors: string[];
}

function prefixOf(checker: ts.TypeChecker, { arguments: [, , options] }: ts.CallExpression): string | undefined {
  const prefix = options && checker.getTypeAtLocation(options).getProperty('prefix');
  const type = prefix && checker.getTypeOfSymbol(prefix);
  return type ? (type.isStringLiteral() ? type.value : undefined) : '';
}

function readCall(checker: ts.TypeChecker, node: ts.CallExpression): FoundCall {
  const found: FoundCall = { node, methods: {}, prefix: prefixOf(checker, node), errors: [] };
  const [object, choice] = node.arguments.map((it) => checker.getApparentType(checker.getTypeAtLocation(it)));
  for (const { name } of choice?.getProperties() ?? []) {
    const symbol = object?.getProperty(name);
    const method = object && symbol && readSdkMethod(checker, object, symbol);
    if (method) found.methods[name] = method;
    else
      found.errors.push(`${placeOf(node)}: the object's type has no method "${name}". Correct the name or the type.`);
  }
  return found;
}

/** Reads the methods that each `toolsFrom(object, { … })` in some files lists. */
export function sdkCalls(checker: ts.TypeChecker, files: readonly ts.SourceFile[]): FoundCall[] {
  const calls: FoundCall[] = [];
  const note = (node: ts.Node) => {
    if (!ts.isCallExpression(node)) return false;
    const symbol = symbolAt(checker, node.expression);
    // An application may have a function of the same name.
    const isOurs = symbol?.name === SDK_LISTER && symbol.valueDeclaration?.getText().includes('SdkChoice');
    if (isOurs) calls.push(readCall(checker, node));
    return false;
  };
  for (const file of files) if (file.text.includes(SDK_LISTER)) contains(file, note);
  return calls;
}

/** For a program that runs from source, and finds its call by the stack. */
export function describeCall({ node, methods }: FoundCall): SdkCall {
  const file = node.getSourceFile();
  const start = file.getLineAndCharacterOfPosition(node.getStart());
  const end = file.getLineAndCharacterOfPosition(node.arguments.pos);
  const columns: SdkCall['columns'] = [start.character + 1, end.character + 1];
  return { file: resolve(file.fileName), from: start.line + 1, to: end.line + 1, columns, methods };
}

/** Keeps the function's type, for a loader that checks types. */
const PASS_METHODS = `
function __toolwright_sdk<F>(toolsFrom: F, json: string): F {
  return ((object: any, choice: any, options: any) => (toolsFrom as any)(object, choice, options, json)) as F;
}`;

/** For a build plugin: the text that hands each call its methods. */
export function sdkInsertions(calls: FoundCall[], file: ts.SourceFile) {
  const insertions = calls.flatMap(({ node: { expression }, methods }) => [
    { at: expression.getStart(), text: '__toolwright_sdk(' },
    { at: expression.end, text: `, ${jsonLiteral(methods)})` },
  ]);
  return calls.length > 0 ? [...insertions, { at: file.end, text: PASS_METHODS }] : [];
}
