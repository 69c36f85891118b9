import type jsep from 'jsep';
import { badSyntax } from './errors.js';
import { importPeer } from '../../src/core/optional-peer.js';
import { checkSeparators } from './separators.js';

/** `grouped` marks what stood in parentheses. */
export type Expression = jsep.CoreExpression & { grouped?: boolean };

interface Jsep {
  parse(): Expression;
  gobbleGroup(): Expression | false;
}

/** Signs as they are typeset, and `^`, which JavaScript would read as exclusive or. */
const SPELLINGS: Record<string, string> = { '^': '**', '×': '*', '·': '*', '÷': '/', '−': '-', π: 'pi' };

const MAX_DEPTH = 200;

/** Loads jsep. Its operator tables and hooks are shared with the application, so they are left as they are. */
export async function loadParser(): Promise<(text: string) => Expression> {
  const { default: library } = await importPeer('jsep', 'MathTools', () => import('jsep'));

  class Parser extends (library as unknown as { Jsep: new (text: string) => Jsep }).Jsep {
    private depth = 0;

    // The tree alone would not tell (-2)^2 from -2^2.
    override gobbleGroup() {
      if (++this.depth > MAX_DEPTH) throw new Error(`Parentheses nest at most ${MAX_DEPTH} deep`);
      const group = super.gobbleGroup();
      if (!group) throw new Error('A pair of parentheses is empty');
      this.depth--;
      return { ...group, grouped: true };
    }
  }

  return (text) => {
    const plain = text.replace(/[\^×·÷−π]/g, (sign) => SPELLINGS[sign] ?? sign).replace(/\s/g, ' ');
    // "200 * 15% + 5" would parse, as a remainder.
    if (/% *(?:[-+*/),]|$)|\d%(?: |\()/.test(plain)) throw badSyntax('% is the remainder: write 15% as 0.15');
    if (/[\d)] *!(?!=)/.test(plain)) throw badSyntax('Write n! as factorial(n)');
    checkSeparators(plain);
    try {
      return new Parser(plain).parse();
    } catch (error) {
      throw badSyntax((error as Error).message.replace(/ at character \d+$/, '').slice(0, 200));
    }
  };
}
