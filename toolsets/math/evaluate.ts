import type { Decimal } from 'decimal.js';
import type jsep from 'jsep';
import { nearest } from '../../src/core/nearest.js';
import { ToolError } from '../../src/index.js';
import { badSyntax, noValue, outOfRange } from './errors.js';
import { FUNCTIONS, OPERATORS, PRECISION, SOUND_DIGITS, type Operation } from './operations.js';
import type { Expression } from './parser.js';
import { agrees, isExtreme, nudger, type Observer } from './rounding.js';

const MAX_EXPONENT = 3000;

function unknownName(kind: string, name: string, known: string[]): ToolError {
  const guess = nearest(name, known);
  const help = guess ? `Did you mean ${guess}?` : `The ${kind}s are: ${known.join(', ')}.`;
  return new ToolError(`There is no ${kind} "${name.slice(0, 50)}". ${help}`, { code: 'math_unknown_name' });
}

function checked(value: Decimal, describe: () => string): Decimal {
  if (value.isNaN()) throw noValue(`${describe()} has no real value`);
  if (Math.abs(value.e) <= MAX_EXPONENT) return value;
  throw outOfRange(`${describe()} is infinite, or outside 1e-${MAX_EXPONENT} to 1e${MAX_EXPONENT}. Check its numbers.`);
}

/** Works out one tree. Only numbers, the operators and the listed functions have a meaning. */
export class Evaluation {
  private observe: Observer = (value) => value;
  private readonly deadline: number;

  constructor(
    private readonly Exact: typeof Decimal,
    private readonly timeoutMs: number,
  ) {
    this.deadline = performance.now() + timeoutMs;
  }

  /** The value to show. Where extreme numbers occur, it must not change when rounding errors are exaggerated. */
  result(tree: jsep.Expression, digits: number): Decimal {
    const extremes: Decimal[] = [];
    this.observe = (value, inputs) => {
      if (isExtreme(value, inputs)) extremes.push(value);
      return value;
    };
    const value = this.valueOf(tree);
    // Every digit before the point is shown, and some after it, so that nothing reads as a whole number that is not.
    const shown = Math.min(value.e < SOUND_DIGITS ? Math.max(digits, value.e + 3) : digits, SOUND_DIGITS);
    for (const direction of extremes.length > 0 ? ([1, -1] as const) : []) {
      this.observe = nudger(direction);
      try {
        if (agrees(value, this.valueOf(tree), shown)) continue;
      } catch (error) {
        // It was the exaggeration that left the range, and not the expression.
        if ((error as ToolError).code !== 'math_out_of_range') throw error;
      }
      throw outOfRange(
        `The result rests on digits beyond the ${PRECISION} that are kept. Simplify the expression first.`,
      );
    }
    return value.toSD(shown);
  }

  private valueOf(tree: jsep.Expression): Decimal {
    const node = tree as Expression;
    switch (node.type) {
      case 'Literal':
        return this.number(node);
      case 'Identifier':
        return this.constant(node.name);
      case 'UnaryExpression':
        if (node.operator === '+') return this.valueOf(node.argument);
        if (node.operator === '-') return this.valueOf(node.argument).neg();
        throw badSyntax(`There is no operator ${node.operator}`);
      case 'BinaryExpression':
        return this.binary(node);
      case 'CallExpression':
        return this.call(node);
      default:
        throw badSyntax('That is not a single arithmetic expression');
    }
  }

  operate(x: Decimal, operator: string, y: Decimal): Decimal {
    const operation = OPERATORS.get(operator);
    if (!operation) throw badSyntax(`There is no operator ${operator}`);
    return this.apply(operation, [x, y], (shown) => shown.join(` ${operator.replace('**', '^')} `));
  }

  private number({ value, raw }: jsep.Literal): Decimal {
    // A leading zero is the mark of a thousands separator, as in max(1,050).
    if (typeof value !== 'number' || /^0\d|^\.?$|^\.e/i.test(raw))
      throw badSyntax(`${raw.slice(0, 50)} is not a number`);
    const exact = checked(new this.Exact(raw), () => raw.slice(0, 50));
    return this.observe(exact, []);
  }

  private constant(name: string): Decimal {
    if (name.toLowerCase() === 'pi') return this.Exact.acos(-1);
    if (name.toLowerCase() === 'e') return this.Exact.exp(1);
    throw unknownName('constant', name, ['pi', 'e']);
  }

  private binary(node: jsep.BinaryExpression): Decimal {
    const base = node.left as Expression;
    if (node.operator === '**' && base.type === 'UnaryExpression' && !base.grouped) {
      // A power binds tighter than a sign: -2^2 is -4.
      return this.valueOf({ ...base, argument: { ...node, left: base.argument } });
    }
    // A long sum leans to the left, so it is walked in a loop to spare the stack.
    const steps = [node];
    let first = base;
    for (; first.type === 'BinaryExpression' && first.operator !== '**'; first = first.left as Expression) {
      steps.push(first);
    }
    return steps.reduceRight(
      (x, step) => this.operate(x, step.operator, this.valueOf(step.right)),
      this.valueOf(first),
    );
  }

  private call(node: jsep.CallExpression): Decimal {
    const callee = node.callee as Expression;
    if (callee.type !== 'Identifier') throw badSyntax('Only a function, by its bare name, can stand before "("');
    const name = callee.name.toLowerCase();
    const operation = FUNCTIONS.get(name);
    if (!operation) throw unknownName('function', callee.name, [...FUNCTIONS.keys()]);
    const [fewest, most] = operation.arity;
    const { length } = node.arguments;
    if (name === 'log' && length === 1) throw badSyntax('log needs a base: write ln(x), log10(x) or log(x, base)');
    if (length < fewest || length > most) throw badSyntax(`${name} cannot take ${length} arguments`);
    const values = node.arguments.map((argument) => this.valueOf(argument));
    return this.apply(operation, values, (shown) => `${name}(${shown.join(', ')})`);
  }

  private apply(operation: Operation, values: Decimal[], write: (shown: string[]) => string): Decimal {
    if (performance.now() > this.deadline) {
      throw new ToolError(`The expression took over ${this.timeoutMs} ms. Work it out in parts.`, {
        code: 'math_timeout',
      });
    }
    const value = operation.apply(...(values as [Decimal, ...Decimal[]]));
    checked(value, () => write(values.map((each) => each.toSD(10).toString())));
    return this.observe(value, values, operation.isSeries);
  }
}
