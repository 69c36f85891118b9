import { checkedLimits } from '../limits.js';
import { importPeer } from '../../src/core/optional-peer.js';
import { badSyntax, outOfRange } from './errors.js';
import { Evaluation } from './evaluate.js';
import { PRECISION, SOUND_DIGITS } from './operations.js';
import { loadParser } from './parser.js';

export interface MathLimits {
  /** Significant digits shown of a result that is not a whole number: 20 by default, and 90 at most. */
  digits: number;
  /** Characters of an expression; 10,000 by default. */
  maxLength: number;
  /** How long an expression may take; 1,000 by default. */
  timeoutMs: number;
}

const DEFAULTS: MathLimits = { digits: 20, maxLength: 10_000, timeoutMs: 1_000 };

async function loadDecimal() {
  const { Decimal } = await importPeer('decimal.js', 'MathTools', () => import('decimal.js'));
  const settings = { precision: PRECISION, modulo: Decimal.ROUND_FLOOR, toExpPos: SOUND_DIGITS, toExpNeg: -10 };
  return Decimal.clone({ defaults: true, ...settings });
}

let decimal: ReturnType<typeof loadDecimal> | undefined;
let parser: ReturnType<typeof loadParser> | undefined;

export class Calculator {
  private readonly limits: MathLimits;

  constructor(options: Partial<MathLimits>) {
    this.limits = checkedLimits('MathTools', options, DEFAULTS, []);
  }

  async apply(a: number, operator: string, b: number): Promise<number> {
    const Exact = await (decimal ??= loadDecimal());
    const exact = new Evaluation(Exact, Infinity).operate(new Exact(a), operator, new Exact(b));
    const nearest = exact.toNumber();
    // A fraction is expected to be rounded, but not by a whole unit, nor to nothing.
    if (exact.minus(nearest).abs().lt(0.5) && (nearest !== 0 || exact.isZero())) return nearest + 0;
    throw outOfRange('The result is too long for a JSON number. Use calculate, which gives it as text.');
  }

  async calculate(expression: string): Promise<string> {
    const { digits, maxLength, timeoutMs } = this.limits;
    if (expression.length > maxLength) {
      throw outOfRange(`An expression has at most ${maxLength} characters. Work it out in parts.`);
    }
    const [Exact, parse] = await Promise.all([(decimal ??= loadDecimal()), (parser ??= loadParser())]);
    try {
      return new Evaluation(Exact, timeoutMs).result(parse(expression), digits).toString();
    } catch (error) {
      throw (error as Error).name === 'RangeError' ? badSyntax('The expression is nested too deeply') : error;
    }
  }
}
