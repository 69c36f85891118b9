import { contains, symbolAt, ts } from './compiler.js';

export function decoratorsOf(node: ts.Node): readonly ts.Decorator[] {
  return (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
}

/** Builds a test for decorators that are a certain function, or a project's own wrapper around it. */
function decoratedBy(isOrigin: (name: string, declaration: ts.Declaration | undefined) => boolean) {
  const known = new WeakMap<ts.Symbol, boolean>();
  const leadsThere = (checker: ts.TypeChecker, callee: ts.Expression): boolean => {
    const name = ts.isCallExpression(callee) ? callee.expression : callee;
    const symbol = symbolAt(checker, name);
    const declaration = symbol?.valueDeclaration;
    if (!symbol || !declaration) return isOrigin(name.getText(), undefined);
    if (!known.has(symbol)) {
      known.set(symbol, false);
      const calls = (node: ts.Node) => ts.isCallExpression(node) && leadsThere(checker, node.expression);
      const isWrapper = () =>
        !declaration.getSourceFile().isDeclarationFile && (symbol.declarations ?? []).some((d) => contains(d, calls));
      known.set(symbol, isOrigin(symbol.name, declaration) || isWrapper());
    }
    return known.get(symbol) ?? false;
  };
  return (checker: ts.TypeChecker, node: ts.Node) =>
    decoratorsOf(node).find(({ expression }) => leadsThere(checker, expression));
}

const from = (name: string) => (_: string, declaration: ts.Declaration | undefined) =>
  declaration?.getSourceFile().fileName.includes(`/node_modules/${name}/`) ?? false;

export const toolDecorator = decoratedBy((name) => name === 'tool');
export const toolsetDecorator = decoratedBy((name) => name === 'toolset');
export const ormDecorator = decoratedBy(from('typeorm'));
export const validatorDecorator = decoratedBy(from('class-validator'));
export const transformerDecorator = decoratedBy(from('class-transformer'));

const fromNest = (names: RegExp) => (name: string, declaration: ts.Declaration | undefined) =>
  names.test(name) && from('@nestjs/common')(name, declaration);

export const routeDecorator = decoratedBy(
  fromNest(/^(Get|Post|Put|Patch|Delete|Head|Options|All|Search|Sse|RequestMapping)$/),
);
export const clientDecorator = decoratedBy(fromNest(/^(Body|Query|Param)$/));
