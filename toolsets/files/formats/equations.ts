import type { Element, WordXml } from './word-xml.js';

/** Writes each equation in a part of a DOCX on one line, such as `((a+1)/2)`, since mammoth would drop it. */
export function withEquations(xml: WordXml, part: string): string {
  const write = {
    grouped(text = '') {
      return /^(\d*|.|\([^()]*\)) ?$/u.test(text) ? text.trim() : `(${text.trim()})`;
    },
    line(node: Element): string {
      const { name } = node;
      if (name === 'm:t' || name === 'w:t') return xml.text(node);
      const parts = xml
        .children(node)
        .filter((it) => !/Pr$|^w:(del|moveFrom)$/.test(it.name))
        .map((it) => write.line(it));
      const [first, second] = parts.map((it) => write.grouped(it));
      const all = parts.join('');
      const [sign, type, open = '(', between = '|', close = ')'] = ['chr', 'type', 'begChr', 'sepChr', 'endChr'].map(
        (it) => xml.value(node, `${name}Pr`, `m:${it}`),
      );
      switch (name.slice(2)) {
        case 'f':
          return `(${first}${type === 'noBar' ? ' choose ' : '/'}${second})`;
        case 'sup':
          return all && `^${write.grouped(all)} `;
        case 'sub':
        case 'lim':
          return all && `_${write.grouped(all)} `;
        case 'rad':
          return first && second ? `${second}^(1/${first})` : `√(${all})`;
        case 'nary':
          return `${sign ?? '∫'}${parts.slice(0, -1).join('')}${write.grouped(parts.at(-1))}`;
        case 'd':
          return open + parts.join(between) + close;
        case 'acc':
          return `${first}${sign ?? '\u0302'}`;
        case 'bar':
          return `${first}\u0305`;
        case 'sSup':
          return `${first}${parts[1]}`;
        case 'func':
          return `${parts[0]} ${second}`;
        case 'mr':
          return parts.join(', ');
        default:
          return /:(m|eqArr|oMathPara)$/.test(name) ? parts.join('; ') : all;
      }
    },
  };
  return part.includes('<m:oMath') ? xml.rewrite(part, /^m:oMath/, (node) => xml.run(write.line(node))) : part;
}
