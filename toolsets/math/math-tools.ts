import { tool } from '../../src/index.js';
import { Calculator, type MathLimits } from './calculator.js';

/** The limits of `MathTools`. */
export type MathToolsOptions = Partial<MathLimits>;

/**
 * Gives a model decimal arithmetic, in which 0.1 + 0.2 is 0.3.
 *
 * @example
 * const tools = extractTools(new MathTools());
 * await tools.call('calculate', { expression: '1200 * (1 + 0.05 / 12) ^ 36' });
 */
export class MathTools {
  private readonly calculator: Calculator;

  constructor(options: MathToolsOptions = {}) {
    this.calculator = new Calculator(options);
  }

  @tool('Add two numbers: a + b.', { readOnly: true })
  add(a: number, b: number): Promise<number> {
    return this.calculator.apply(a, '+', b);
  }

  @tool('Subtract one number from another: a - b.', { readOnly: true })
  subtract(a: number, b: number): Promise<number> {
    return this.calculator.apply(a, '-', b);
  }

  @tool('Multiply two numbers: a * b.', { readOnly: true })
  multiply(a: number, b: number): Promise<number> {
    return this.calculator.apply(a, '*', b);
  }

  @tool('Divide one number by another: a / b.', { readOnly: true })
  divide(a: number, b: number): Promise<number> {
    return this.calculator.apply(a, '/', b);
  }

  /**
   * @param expression Such as "(12.5 + 3) * 2^10". It may use + - * / ^ % (remainder), pi, e, sqrt, abs,
   * round(x, places), floor, ceil, min, max, sum, mean, ln, log10, log(x, base), exp, factorial, and sin, cos, tan in radians.
   */
  @tool('Work out an expression. Use it for anything of more than one step, and for very large numbers.', {
    readOnly: true,
  })
  calculate(expression: string): Promise<string> {
    return this.calculator.calculate(expression);
  }
}
