import type * as Html from 'htmlparser2';

export type Element = NonNullable<ReturnType<typeof Html.DomUtils.findOne>>;
export type WordXml = ReturnType<typeof wordXml>;

/**
 * Reads and rewrites the parts of a DOCX, for what mammoth would get wrong. Its source runs in the parser's process, as
 * does that of its users, so they use nothing outside themselves, and name no function that a compiler might wrap.
 *
 * @param styles The XML of the document's styles.
 */
export function wordXml({ parseDocument, DomUtils }: typeof Html, styles = '') {
  const xml = {
    text: DomUtils.textContent,
    /** The elements whose names match, in order. */
    all(name: RegExp, text = ''): Element[] {
      const root = parseDocument(text, { xmlMode: true, withStartIndices: true, withEndIndices: true });
      // A text box is stored twice, and mammoth reads the other copy.
      for (const choice of DomUtils.getElementsByTagName('mc:Choice', root)) choice.children = [];
      return DomUtils.getElementsByTagName((it) => name.test(it), root);
    },
    children(node?: Element): Element[] {
      return node?.children.filter((it) => 'attribs' in it) ?? [];
    },
    /** The value at a path, which is "on" where none is written. */
    value(node: Element | undefined, ...path: string[]): string | undefined {
      for (const name of path) node = node?.children.find((it): it is Element => (it as Element).name === name);
      return node && (node.attribs['w:val'] ?? node.attribs['m:val'] ?? 'on');
    },
    /** The same in a style, or in the nearest that it is based on. Styles may form a ring. */
    inherited(id: string | undefined, ...path: string[]): string | undefined {
      let value;
      for (let depth = 0; id && !value && depth < 32; depth++) {
        value = xml.value(byId.get(id), ...path);
        id = xml.value(byId.get(id), 'w:basedOn');
      }
      return value;
    },
    isOn(value = ''): boolean {
      return /^(on|1|true)$/.test(value);
    },
    run(text: string): string {
      return `<w:r><w:t>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</w:t></w:r>`;
    },
    /** Replaces the elements for which `change` gives a text. With `isPrefix`, the text goes before their content. */
    rewrite(text: string, name: RegExp, change: (node: Element) => string | undefined, isPrefix?: boolean): string {
      let [kept, from] = ['', 0];
      for (const node of xml.all(name, text)) {
        const start = ((isPrefix && node.firstChild) || node).startIndex ?? 0;
        const changed = start < from ? undefined : change(node);
        if (changed === undefined) continue;
        kept += text.slice(from, start) + changed;
        from = isPrefix ? start : (node.endIndex ?? 0) + 1;
      }
      return kept + text.slice(from);
    },
  };
  const byId = new Map(xml.all(/^w:style$/, styles).map((style) => [style.attribs['w:styleId'], style]));
  return xml;
}
