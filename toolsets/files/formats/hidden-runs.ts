import type { Element, WordXml } from './word-xml.js';

/** Cuts the text that Word hides out of a part of a DOCX, since mammoth would read it. */
export function withoutHidden(xml: WordXml, part: string): string {
  return xml.rewrite(part, /^[wm]:r$/, (run) => {
    let paragraph = run;
    while (paragraph.name !== 'w:p' && paragraph.parent) paragraph = paragraph.parent as Element;
    const own = xml.value(run, 'w:rPr', 'w:vanish');
    const [byRun, byParagraph] = [xml.value(run, 'w:rPr', 'w:rStyle'), xml.value(paragraph, 'w:pPr', 'w:pStyle')].map(
      (style) => xml.isOn(xml.inherited(style, 'w:rPr', 'w:vanish')),
    );
    // In styles it is a toggle, so two that hide undo each other.
    const isHidden = own ? xml.isOn(own) : byRun !== byParagraph;
    // A field's marks must stay in pairs.
    return isHidden && !xml.value(run, 'w:fldChar') ? '' : undefined;
  });
}
