/**
 * Asks the type checker about each name that a script uses. Models write loose JavaScript, which the compiler's own
 * errors would mostly refuse, so only a name or value that cannot be right counts.
 */
export const FIND_MISTAKES = String.raw`(ts, program, script, declarations) => {
  const checker = program.getTypeChecker(), { SyntaxKind: Kind, TypeFlags: Flag } = ts, mistakes = [];
  const report = (node, problem, name, choices) =>
    void mistakes.push({ line: script.getLineAndCharacterOfPosition(node.getStart()).line, problem, name, choices });
  const below = (root, skips) => {
    const nodes = [root];
    for (const node of nodes) ts.forEachChild(node, (child) => void (skips(child) || nodes.push(child)));
    return nodes;
  };
  const nodes = below(script, (node) => ts.isTypeNode(node) || ts.isInterfaceDeclaration(node));
  const errors = new Map(program.getSemanticDiagnostics(script).map(({ start, code }) => [start, code]));

  const isWrapper = (node) => ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isAwaitExpression(node);
  const bare = (node) => (isWrapper(node) ? bare(node.expression) : node);
  const isAccess = (node) => ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
  const keyOf = (node) => node.name?.text ?? (ts.isStringLiteralLike(node.argumentExpression) ? node.argumentExpression.text : undefined);
  const rootOf = (node) => (isAccess(bare(node)) ? rootOf(bare(node).expression) : bare(node).text);
  const isOperation = (node, ...kinds) => ts.isBinaryExpression(node) && kinds.includes(node.operatorToken.kind);
  const membersOf = (type) => (type.isUnion() ? type.types : [type]);
  const namesOf = (types) => [...new Set(types.flatMap((type) => type.getProperties().map(({ name }) => name)))];
  const isDeclared = (symbol) => !!symbol?.declarations?.some((node) => node.getSourceFile() === declarations);
  const isOpen = (type) => type.flags & (Flag.Any | Flag.Unknown | Flag.Never | Flag.Instantiable) || type.getStringIndexType();
  const has = (type, name) => isOpen(type) || checker.getPropertyOfType(checker.getApparentType(type), name);
  const isTools = (node) => node.text === 'tools' && isDeclared(checker.getSymbolAtLocation(node));
  const isToolCall = (node) => ts.isCallExpression(node) && isAccess(node.expression) && isTools(node.expression.expression);

  // A type says nothing of what the script itself assigns, adds or deletes.
  const changedFields = new Set(), changedVariables = new Set();
  const change = (target) => {
    if (isAccess(target) && keyOf(target) !== undefined) changedFields.add(keyOf(target));
    else if (isAccess(target)) changedVariables.add(rootOf(target));
    else for (const part of below(target, () => false)) if (ts.isIdentifier(part)) changedVariables.add(part.text);
  };
  for (const node of nodes) {
    if (isOperation(node, Kind.EqualsToken, Kind.QuestionQuestionEqualsToken, Kind.BarBarEqualsToken)) change(node.left);
    else if (ts.isDeleteExpression(node)) change(node.expression);
    else if ((ts.isForOfStatement(node) || ts.isForInStatement(node)) && !ts.isVariableDeclarationList(node.initializer)) change(node.initializer);
    else if (ts.isCallExpression(node) && node.expression.getText() === 'Object.assign')
      for (const source of node.arguments) namesOf([checker.getTypeAtLocation(source)]).forEach((name) => changedFields.add(name));
  }

  function comesFromTool(node) {
    if (isToolCall((node = bare(node)))) return true;
    const symbol = checker.getSymbolAtLocation(node), value = symbol?.valueDeclaration;
    return isDeclared(symbol) || (!!value && ts.isVariableDeclaration(value) && !!value.initializer && isToolCall(bare(value.initializer)));
  }

  /** Where results of two types are mixed, the compiler keeps only the type with fewer fields. */
  const isInWiderResult = (names, name) =>
    below(declarations, ts.isParameter).filter(ts.isTypeLiteralNode).some(({ members }) =>
      [...names, name].every((field) => members.some((member) => member.name?.text === field)));

  /** As in result.items ?? result, where the script tries what is right, too. */
  function isOneOfSeveralTries(read) {
    const isChoice = (node) => ts.isParenthesizedExpression(node) || isOperation(node, Kind.QuestionQuestionToken, Kind.BarBarToken);
    const tries = (node) => (isChoice((node = bare(node))) ? [...tries(node.left), ...tries(node.right)] : [node]);
    let choice = read;
    while (isChoice(choice.parent)) choice = choice.parent;
    const holder = bare(read.expression).getText(), types = membersOf(checker.getTypeAtLocation(read.expression));
    return tries(choice).some((other) => other.getText() === holder ||
      (isAccess(other) && bare(other.expression).getText() === holder && types.some((type) => has(type, keyOf(other) ?? ''))));
  }

  function checkRead(node, name, type, holder) {
    const types = membersOf(type);
    if (name === undefined || /^\d+$|^error$/.test(name) || changedFields.has(name) || types.some((one) => has(one, name))) return;
    if (holder && isTools(holder)) return report(node, 'there is no tool named "' + name + '"', name, namesOf(types));
    if ((holder && changedVariables.has(rootOf(holder))) || (isAccess(node) && isOneOfSeveralTries(node))) return;
    const lacks = (what, choices) => report(node, '"' + name + '" is not a field of ' + what, name, choices);
    if (type.symbol?.name === 'Promise') return lacks('a promise. Await it first');
    if (types.every((one) => checker.isArrayType(one))) return lacks('an array, whose items are read by position', namesOf(types));
    const isResult = types.some((one) => one.getProperties().some(isDeclared));
    if (isResult ? isInWiderResult(namesOf(types), name) : !(holder && comesFromTool(holder)) && errors.get(node.name?.getStart()) !== 2551) return;
    const text = checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias);
    lacks(text.length > 400 ? '{ ' + namesOf(types).join(', ') + ' }' : text, namesOf(types));
  }

  function checkChoice(node, types, fold = (text) => text) {
    const texts = types.filter((type) => !(type.flags & (Flag.NumberLike | Flag.BooleanLike)));
    if (!ts.isStringLiteralLike(node) || texts.length === 0 || !texts.every((type) => type.isStringLiteral())) return;
    const choices = texts.map(({ value }) => value);
    if (!choices.map(fold).includes(fold(node.text))) report(node, '"' + node.text + '" is not one of ' + choices.join(', '), node.text, choices);
  }

  function checkArgument(node, given, wanted, path, depth = 0) {
    const types = wanted.flatMap(membersOf), literal = (test) => (test(node) ? node : undefined);
    if (depth > 8 || types.some(isOpen) || changedVariables.has(node.text)) return;
    if (given.symbol?.name === 'Promise') return report(node, path + ' is given a promise. Await it first');
    checkChoice(node, types, (text) => text.toLowerCase());
    if (checker.isArrayLikeType(given)) {
      const [items, item] = [types.filter((type) => checker.isArrayType(type)).map((type) => type.getNumberIndexType()), given.getNumberIndexType()];
      for (const part of items.length > 0 && item ? (literal(ts.isArrayLiteralExpression)?.elements ?? [node]) : [])
        checkArgument(part, part === node ? item : checker.getTypeAtLocation(part), items, path + '[]', depth + 1);
      return;
    }
    const objects = types.filter((type) => type.getProperties().some(isDeclared)), names = namesOf(objects);
    if (objects.length === 0 || !(given.symbol?.flags & (ts.SymbolFlags.ObjectLiteral | ts.SymbolFlags.TypeLiteral))) return;
    const written = literal(ts.isObjectLiteralExpression)?.properties, before = mistakes.length;
    for (const field of given.getProperties()) {
      const { name } = field, own = written?.find((property) => property.name?.text === name);
      const inner = objects.flatMap((type) => type.getProperty(name) ?? []).map((symbol) => checker.getTypeOfSymbol(symbol));
      if (inner.length > 0) checkArgument(own?.initializer ?? own?.name ?? node, checker.getTypeOfSymbol(field), inner, path + '.' + name, depth + 1);
      else if (own || !(field.flags & ts.SymbolFlags.Optional || changedFields.has(name)))
        report(own ?? node, path + ' takes ' + names.join(', ') + ', and not "' + name + '"', name, names);
    }
    if (mistakes.length > before || !written?.every(({ name }) => name?.text)) return;
    const lacking = objects.map((type) => type.getProperties().filter(({ name, flags }) => !(flags & ts.SymbolFlags.Optional) && !given.getProperty(name)));
    if (lacking.every(({ length }) => length > 0)) report(node, path + ' needs ' + lacking[0].map(({ name }) => name).join(', '));
  }

  const UNDEFINED_NAME = [2304, 2552, 2580, 2584, 2591, 18004];
  const guarded = new Set(nodes.filter(ts.isTypeOfExpression).map(({ expression }) => expression.text));
  for (const node of nodes) {
    if (isAccess(node)) {
      checkRead(node, keyOf(node), checker.getTypeAtLocation(node.expression), node.expression);
    } else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      checkRead(node, (node.propertyName ?? node.name).text, checker.getTypeAtLocation(node.parent), node.parent.parent.initializer);
    } else if (isToolCall(node) && node.arguments[0]) {
      const [args] = node.arguments, parameter = checker.getTypeAtLocation(node.expression).getCallSignatures()[0]?.parameters[0];
      if (parameter) checkArgument(args, checker.getTypeAtLocation(args), [checker.getTypeOfSymbol(parameter)], keyOf(node.expression));
    } else if (isOperation(node, Kind.EqualsEqualsEqualsToken, Kind.ExclamationEqualsEqualsToken, Kind.EqualsEqualsToken, Kind.ExclamationEqualsToken)) {
      const { left, right, parent } = node, isTry = isOperation(parent, Kind.BarBarToken);
      if (!ts.isPropertyAccessExpression(left) || changedFields.has(keyOf(left)) || changedVariables.has(rootOf(left))) continue;
      const field = checker.getSymbolAtLocation(left);
      if (isDeclared(field) && !isTry) checkChoice(right, membersOf(checker.getTypeOfSymbol(field)));
    } else if (ts.isIdentifier(node) && UNDEFINED_NAME.includes(errors.get(node.getStart()))) {
      if (![changedVariables, changedFields, guarded].some((names) => names.has(node.text))) report(node, node.text + ' is not defined');
    }
  }
  return mistakes;
}`;
