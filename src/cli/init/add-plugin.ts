import { ts } from '../../generator/index.js';
import { insert } from '../../plugin/insert.js';

type Insertions = Parameters<typeof insert>[2];

/** The expression that a configuration file exports, if there is exactly one. */
function exportedBy({ statements }: ts.SourceFile): ts.Expression | undefined {
  const found = statements.flatMap((statement) => {
    if (ts.isExportAssignment(statement)) return statement.expression;
    const assignment = ts.isExpressionStatement(statement) ? statement.expression : statement;
    return ts.isBinaryExpression(assignment) && assignment.left.getText() === 'module.exports' ? assignment.right : [];
  });
  return found.length === 1 ? found[0] : undefined;
}

/** The object literal behind an expression, through `defineConfig`, a constant and an arrow function. */
function objectBehind(node: ts.Node | undefined, seen = new Set<ts.Node>()): ts.ObjectLiteralExpression | undefined {
  if (!node || seen.has(node)) return undefined;
  if (ts.isObjectLiteralExpression(node)) return node;
  const follow = (next: ts.Node | undefined) => objectBehind(next, seen.add(node));
  if (ts.isParenthesizedExpression(node) || ts.isSatisfiesExpression(node) || ts.isAsExpression(node))
    return follow(node.expression);
  if (ts.isCallExpression(node) && node.expression.getText() === 'defineConfig') return follow(node.arguments[0]);
  if (ts.isArrowFunction(node)) return follow(node.body);
  const constants = node
    .getSourceFile()
    .statements.filter(ts.isVariableStatement)
    .flatMap(({ declarationList: list }) => (list.flags & ts.NodeFlags.Const ? [...list.declarations] : []));
  // A constant that is named again may be changed after it is written.
  const isUsedOnce = ts.isIdentifier(node) && node.getSourceFile().text.split(`${node.text}.`).length === 1;
  return isUsedOnce ? follow(constants.find(({ name }) => name.getText() === node.text)?.initializer) : undefined;
}

function intoPlugins(config: ts.ObjectLiteralExpression | undefined, call: string): Insertions | undefined {
  if (!config) return undefined;
  const index = config.properties.findIndex(({ name }) => /^['"]?plugins['"]?$/.test(name?.getText() ?? ''));
  // A spread may bring a list of its own.
  if (config.properties.slice(index + 1).some(ts.isSpreadAssignment)) return undefined;
  const plugins = config.properties[index];
  if (!plugins) return [prepend(config.properties, `plugins: [${call}]`, config)];
  const list = ts.isPropertyAssignment(plugins) && plugins.initializer;
  return list && ts.isArrayLiteralExpression(list) ? [prepend(list.elements, call, list)] : undefined;
}

/** Puts an item first in a list, spaced as the present first is. */
function prepend(items: ts.NodeArray<ts.Node>, item: string, holder: ts.Node): Insertions[number] {
  const space = /^\s*/.exec(items[0]?.getFullText() ?? '')?.[0] ?? '';
  return { at: holder.getStart() + 1, text: items.length > 0 ? `${space}${item},${space ? '' : ' '}` : item };
}

/** A build's configuration with the plugin added, or nothing where its form leaves a doubt. */
export function addPlugin(path: string, text: string, build: string): string | undefined {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.ESNext, true);
  const exported = exportedBy(file);
  if (!exported || /\btoolwright\b(?!['"/])/.test(text)) return undefined;
  const wrapped = [
    { at: exported.getStart(), text: 'toolwright.next(' },
    { at: exported.end, text: ')' },
  ];
  const edits = build === 'next' ? wrapped : intoPlugins(objectBehind(exported), `toolwright.${build}()`);
  if (!edits) return undefined;

  const isModule = ts.isExportAssignment(exported.parent);
  const line = isModule
    ? "import toolwright from 'toolwright/plugin';"
    : "const toolwright = require('toolwright/plugin');";
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const isPreamble = (it: ts.Statement) =>
    ts.isImportDeclaration(it) || (ts.isExpressionStatement(it) && ts.isStringLiteral(it.expression));
  const last = file.statements.findLast(isPreamble);
  // `// @ts-check` must stay first, and a `@type` comment with its statement.
  const top = /^\uFEFF?(#!.*\r?\n)?(\/\/.*\r?\n)*/.exec(text)?.[0].length ?? 0;
  const declaration = last ? { at: last.end, text: end + line } : { at: top, text: line + end };
  return insert(path, text, [declaration, ...edits]).code;
}
