/** How a script allows for a field's absence: not at all, by `?.` or a comparison, by a default, or by setting it. */
export type Care = 'none' | 'tested' | 'defaulted' | 'set';

/** A field name that a script reads, from whatever value. */
export interface Read {
  name: string;
  /** The most that it takes anywhere. */
  care: Care;
  /** The other fields that it tries, as in `it.a ?? it.b`. An empty name is the value itself: `it.a ?? it`. */
  tries: string[];
}

/** What a script's text says of the fields that it uses. */
export interface Reads {
  fields: Read[];
  /** The keys of its own object literals. */
  literalKeys: string[];
  hasComputedKeys: boolean;
  /** It makes objects from text, so even a result of a known type may give it new names. */
  parses: boolean;
  /** Names that may come from the script itself: the words of its strings and patterns, members, an error's fields. */
  ownWords: string[];
  /** The tool of each call whose result it uses; empty where the name is computed. */
  sources: string[];
}

/** Gives a script's `Reads`. It goes by syntax alone, so it holds wherever types are lost. */
export const LIST_READS = String.raw`(ts, script) => {
  const { SyntaxKind: Kind } = ts, CARE = ['none', 'tested', 'defaulted', 'set'];
  const fields = new Map(), set = new Set(), checked = new Set(), literalKeys = new Set(), ownWords = new Set(), sources = [];
  let hasComputedKeys = false;

  const isWrapper = (node) => ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isAsExpression(node) || ts.isAwaitExpression(node);
  const bare = (node) => (isWrapper(node) ? bare(node.expression) : node);
  const whole = (node) => (isWrapper(node.parent) ? whole(node.parent) : node);
  const isOperation = (node, ...kinds) => ts.isBinaryExpression(node) && kinds.includes(node.operatorToken.kind);
  const isChoice = (node) => isOperation(node, Kind.QuestionQuestionToken, Kind.BarBarToken);
  const isAccess = (node) => ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
  const textOf = (node) => (node && ts.isStringLiteralLike(node) ? node.text : undefined);
  const keyOf = (node) => node.name?.text ?? textOf(node.argumentExpression);
  const calleeOf = (node) => (ts.isCallExpression(node) && isAccess(node.expression) ? keyOf(node.expression) : '');
  const isToolCall = (node) => ts.isCallExpression(node) && isAccess(node.expression) && node.expression.expression.text === 'tools';
  const isCaught = (node) => ts.isIdentifier(node) && !!ts.findAncestor(node, (it) => ts.isCatchClause(it) && it.variableDeclaration?.name.text === node.text);

  /** There, "a || b" asks about two fields, and gives neither a default. */
  function isCondition(node) {
    const outer = whole(node), { parent } = outer;
    if (isChoice(parent) || isOperation(parent, Kind.AmpersandAmpersandToken)) return isCondition(parent);
    if (ts.isArrowFunction(parent) || ts.isReturnStatement(parent))
      return /^(filter|some|every|find\w*)$/.test(calleeOf(ts.findAncestor(parent, ts.isFunctionLike).parent ?? parent));
    return parent.operator === Kind.ExclamationToken || parent.condition === outer || ts.isIfStatement(parent) || ts.isWhileStatement(parent);
  }

  function careAt(node) {
    const outer = whole(node), { parent } = outer;
    if (isChoice(parent)) {
      if (isOperation(parent, Kind.BarBarToken) && isCondition(parent)) return 'none';
      return parent.left === outer || careAt(parent) === 'defaulted' ? 'defaulted' : 'tested';
    }
    if (parent.expression === outer && parent.questionDotToken) {
      const end = ts.findAncestor(parent, (link) => !ts.isOptionalChain(link.parent) || link.parent.expression !== link);
      return careAt(end) === 'defaulted' ? 'defaulted' : 'tested';
    }
    const isAbsence = (side) => side.kind === Kind.NullKeyword || (ts.isIdentifier(side) && side.text === 'undefined');
    const isCompared = ts.isBinaryExpression(parent) && /^[!=]==?$/.test(parent.operatorToken.getText()) && [parent.left, parent.right].some(isAbsence);
    return isCompared || ts.isTypeOfExpression(parent) || calleeOf(parent) === 'isArray' ? 'tested' : 'none';
  }

  function triesAt(node) {
    const parts = (it) => (isChoice((it = bare(it))) ? [...parts(it.left), ...parts(it.right)] : [it]);
    const holder = bare(node.expression).getText();
    let choice = whole(node);
    while (isChoice(choice.parent) && careAt(choice) !== 'none') choice = whole(choice.parent);
    return parts(choice).flatMap((it) => (it.getText() === holder ? '' : it !== node && isAccess(it) && bare(it.expression).getText() === holder ? keyOf(it) ?? [] : []));
  }

  function read(name, care, tries = []) {
    const field = fields.get(name) ?? { name, care, tries: [] };
    if (CARE.indexOf(care) > CARE.indexOf(field.care)) field.care = care;
    field.tries = [...new Set([...field.tries, ...tries])];
    fields.set(name, field);
  }

  function visitAccess(node) {
    const name = keyOf(node), outer = whole(node), { parent } = outer;
    const isSet = parent.left === outer && isOperation(parent, Kind.EqualsToken, Kind.QuestionQuestionEqualsToken, Kind.BarBarEqualsToken);
    if (name === undefined) return void (hasComputedKeys ||= isSet);
    if (isCaught(bare(node.expression))) ownWords.add(name);
    if (isSet) set.add(name);
    // A call of what is not there throws by itself.
    else if (!(ts.isCallExpression(parent) && parent.expression === outer)) read(name, careAt(node), triesAt(node));
  }

  function visitLiteral(node) {
    const user = ts.findAncestor(node.parent, (it) => !isWrapper(it) && !ts.isBinaryExpression(it) && !ts.isConditionalExpression(it));
    const extendsAnother = [user, ...node.properties].some(ts.isSpreadAssignment) || calleeOf(user) === 'assign';
    const isPattern = isOperation(node.parent, Kind.EqualsToken) && node.parent.left === node;
    for (const { name, initializer, objectAssignmentInitializer } of node.properties) {
      if (name?.text === undefined) hasComputedKeys ||= !!name;
      else if (isPattern) read(name.text, objectAssignmentInitializer ? 'defaulted' : 'none');
      else if (extendsAnother && initializer && !initializer.getText().includes(name.text)) set.add(name.text);
      else literalKeys.add(name.text);
    }
  }

  /** As in "{ secret, ...rest }", a name that is never used only leaves its field out. */
  function visitBinding({ propertyName, name, initializer, parent }) {
    const isDropped = parent.elements.at(-1).dotDotDotToken && ts.isIdentifier(name) && !variables.has(name.text);
    if (!isDropped) read((propertyName ?? name).text, initializer ? 'defaulted' : 'none');
  }

  const nodes = [script];
  for (const node of nodes) ts.forEachChild(node, (child) => void (ts.isTypeNode(child) || nodes.push(child)));
  const variables = new Set(nodes.filter((node) => ts.isIdentifier(node) && (node.parent.name !== node || ts.isShorthandPropertyAssignment(node.parent))).map(({ text }) => text));
  for (const node of nodes) {
    if (isAccess(node)) visitAccess(node);
    else if (ts.isObjectLiteralExpression(node)) isToolCall(node.parent) || visitLiteral(node);
    else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) visitBinding(node);
    else if (isOperation(node, Kind.InKeyword)) checked.add(textOf(node.left));
    else if (/^hasOwn/.test(calleeOf(node))) checked.add(textOf(node.arguments.at(-1)));
    else if (isToolCall(node) && !(ts.isExpressionStatement(whole(node).parent))) sources.push(keyOf(node.expression) ?? '');
    else if (ts.isClassElement(node) || ts.isEnumMember(node)) ownWords.add(node.name?.text);
    else if (ts.isLiteralExpression(node) && !ts.isElementAccessExpression(node.parent)) for (const word of node.text.match(/\w+/g) ?? []) ownWords.add(word);
  }
  // Scripts look for an error as a matter of habit.
  const watched = [...fields.values()].filter(({ name }) => name && name !== 'error' && !/^\d+$/.test(name) && !checked.has(name));
  return {
    fields: watched.map((field) => (set.has(field.name) ? { ...field, care: 'set' } : field)),
    literalKeys: [...literalKeys, ...set], hasComputedKeys, ownWords: [...ownWords], sources,
    parses: nodes.some((node) => /^(parse|fromEntries)$/.test(calleeOf(node))),
  };
}`;
