import type { numeral } from './numeral.js';
import type { Element, WordXml } from './word-xml.js';

/**
 * Gives a function that writes each paragraph's number or bullet into a part of a DOCX. Word stores only the rules for
 * them, and mammoth counts every list from 1.
 *
 * @param numbering The XML of those rules.
 */
export function numberer(xml: WordXml, spell: typeof numeral, numbering?: string): (part: string) => string {
  const [schemes, lists] = [new Map<unknown, Element>(), new Map<unknown, Element>()];
  for (const node of xml.all(/^w:(abstractNum|num)$/, numbering)) {
    if (node.name === 'w:num') lists.set(node.attribs['w:numId'], node);
    else schemes.set(node.attribs['w:abstractNumId'], node);
  }
  const find = {
    scheme(listId?: string) {
      return schemes.get(xml.value(lists.get(listId), 'w:abstractNumId'));
    },
    level(parent: Element | undefined, depth: number) {
      return xml.children(parent).find(({ attribs }) => attribs['w:ilvl'] === String(depth));
    },
    /** A list is a scheme of nine levels, some of which it may override. */
    list(id?: string) {
      const own = find.scheme(id);
      const scheme = find.scheme(xml.inherited(xml.value(own, 'w:numStyleLink'), 'w:pPr', 'w:numPr', 'w:numId')) ?? own;
      const levels = Array.from({ length: 9 }, (_, depth) => {
        const override = find.level(lists.get(id), depth);
        const level = find.level(override, depth) ?? find.level(scheme, depth);
        const restart = xml.value(override, 'w:startOverride');
        return { level, restart, start: Number(restart ?? xml.value(level, 'w:start')) || 0 };
      });
      return { scheme, levels };
    },
  };

  return (part) => {
    if (lists.size === 0) return part;
    const used = new Map<unknown, ReturnType<typeof find.list>>();
    // By scheme, since lists that share one count on from each other.
    const counters = new Map<unknown, (number | undefined)[]>();
    const joined = new Set<Element>();
    return xml.rewrite(
      part,
      /^w:p$/,
      (paragraph) => {
        if (joined.has(paragraph)) return;
        // A paragraph whose end is deleted runs on into the next, and takes its number.
        let last = paragraph;
        for (let next = last.next; next && xml.value(last, 'w:pPr', 'w:rPr', 'w:del'); next = next.next)
          if ((next as Element).name === 'w:p') joined.add((last = next as Element));
        const own = xml.children(last).find(({ name }) => name === 'w:pPr');
        const style = xml.value(own, 'w:pStyle');
        const id = xml.value(own, 'w:numPr', 'w:numId') ?? xml.inherited(style, 'w:pPr', 'w:numPr', 'w:numId');
        if (!lists.has(id)) return;
        const parent = paragraph.parent as Element;
        const isEmpty = !xml.text(paragraph).trim();
        // These are not paragraphs to a reader: one that is deleted or moved, a section break, and a covered cell.
        if (xml.value(own, 'w:rPr', 'w:del') ?? xml.value(own, 'w:rPr', 'w:moveFrom')) return;
        if (isEmpty && xml.value(own, 'w:sectPr')) return;
        if (parent.name === 'w:tc' && /^(on|continue)/.test(xml.value(parent, 'w:tcPr', 'w:vMerge') ?? '')) return;

        const list = used.get(id) ?? find.list(id);
        const { scheme, levels } = list;
        const counts = counters.get(scheme) ?? [];
        used.set(id, list);
        counters.set(scheme, counts);
        const linked = levels.findIndex(({ level }) => style && xml.value(level, 'w:pStyle') === style);
        const depth = Number(
          xml.value(own, 'w:numPr', 'w:ilvl') ??
            (linked < 0 ? (xml.inherited(style, 'w:pPr', 'w:numPr', 'w:ilvl') ?? 0) : linked),
        );
        for (const [at, it] of levels.entries()) {
          if (at < depth) counts[at] ??= it.start;
          else if (at === depth) {
            counts[at] = it.restart ? it.start : (counts[at] ?? it.start - 1) + 1;
            it.restart = undefined;
          } else if (depth < Number(xml.value(it.level, 'w:lvlRestart') ?? at)) counts[at] = undefined;
        }

        const isHidden = xml.isOn(xml.value(own, 'w:rPr', 'w:vanish') ?? xml.inherited(style, 'w:rPr', 'w:vanish'));
        const level = levels[depth]?.level;
        if (isEmpty && isHidden) return;
        if (xml.value(level, 'w:numFmt') === 'bullet') return isEmpty ? undefined : xml.run('- ');
        const label = (xml.value(level, 'w:lvlText') ?? '').slice(0, 100).replace(/%([1-9])/g, (_, place: string) => {
          const { level: its, start = 0 } = levels[+place - 1] ?? {};
          const format = xml.value(its, 'w:numFmt');
          // Legal style turns Article IV's section into 4.01.
          const isLegal = xml.isOn(xml.value(level, 'w:isLgl')) && format !== 'decimalZero';
          return spell(counts[+place - 1] ?? start, isLegal ? '' : format);
        });
        return xml.run(`${label} `);
      },
      true,
    );
  };
}
