import type * as Html from 'htmlparser2';

/**
 * Gives a function that cuts the text that Word hides out of a part of a DOCX, since mammoth would read it. Its source
 * runs in the parser's process, so it uses nothing outside itself, and names no function that a compiler might wrap.
 *
 * @param styles The XML of the document's styles, which may hide text too.
 */
export function hiddenRunCutter({ parseDocument, DomUtils }: typeof Html, styles: string): (xml: string) => string {
  type Element = NonNullable<ReturnType<typeof DomUtils.findOne>>;
  const xml = {
    all(name: string, text: string): Element[] {
      const options = { xmlMode: true, withStartIndices: true, withEndIndices: true };
      return DomUtils.getElementsByTagName(name, parseDocument(text, options));
    },
    /** The value at a path, which is "on" where none is written. */
    value(node: Element | undefined, ...path: string[]): string | undefined {
      for (const name of path) node = node && DomUtils.getElementsByTagName(name, node.children, false)[0];
      return node && (node.attribs['w:val'] ?? 'on');
    },
  };
  const defined = styles.includes('w:vanish') ? xml.all('w:style', styles) : [];
  const byId = new Map(defined.map((style) => [style.attribs['w:styleId'], style]));
  const hiding = new Set<string | undefined>();
  for (const [id, style] of byId) {
    const ancestors = new Set([style]);
    for (const it of ancestors) ancestors.add(byId.get(xml.value(it, 'w:basedOn') ?? '') ?? it);
    const value = [...ancestors].map((it) => xml.value(it, 'w:rPr', 'w:vanish')).find(Boolean);
    if (id && /^(on|1|true)$/.test(value ?? '')) hiding.add(id);
  }

  return (text) => {
    if (!text.includes('w:vanish') && ![...hiding].some((id) => text.includes(`"${id}"`))) return text;
    let [kept, from] = ['', 0];
    for (const run of xml.all('w:r', text)) {
      let paragraph = run;
      while (paragraph.name !== 'w:p' && paragraph.parent) paragraph = paragraph.parent as Element;
      const own = xml.value(run, 'w:rPr', 'w:vanish');
      // In styles it is a toggle, so two that hide undo each other.
      const isHidden = own
        ? /^(on|1|true)$/.test(own)
        : hiding.has(xml.value(run, 'w:rPr', 'w:rStyle')) !== hiding.has(xml.value(paragraph, 'w:pPr', 'w:pStyle'));
      const start = run.startIndex ?? 0;
      // A field's marks must stay in pairs.
      if (!isHidden || start < from || xml.value(run, 'w:fldChar')) continue;
      kept += text.slice(from, start);
      from = (run.endIndex ?? 0) + 1;
    }
    return kept + text.slice(from);
  };
}
