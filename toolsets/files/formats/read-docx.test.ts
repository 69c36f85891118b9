import { wordPart, zip } from '../fixtures/documents.js';
import { setUp } from '../fixtures/tree.js';
import { numeral } from './numeral.js';

const val = (name, value) => `<w:${name} w:val="${value}"/>`;
const level = (depth, format, text, more = '', start = 1) =>
  `<w:lvl w:ilvl="${depth}">${val('start', start)}${val('numFmt', format)}${more}${val('lvlText', text)}</w:lvl>`;
const scheme = (id, ...levels) => `<w:abstractNum w:abstractNumId="${id}">${levels.join('')}</w:abstractNum>`;
const list = (id, schemeId = id, override = '') =>
  `<w:num w:numId="${id}">${val('abstractNumId', schemeId)}<w:lvlOverride w:ilvl="0">${override}</w:lvlOverride></w:num>`;
const inList = (id, depth = 0) => `<w:numPr>${val('ilvl', depth)}${val('numId', id)}</w:numPr>`;
const line = (text, properties = '') => `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
const item = (text, depth = 0, more = '') => line(text, inList(1, depth) + more);
const style = (id, xml) => `<w:style w:type="paragraph" w:styleId="${id}">${val('name', id)}${xml}</w:style>`;
const CLAUSES = scheme(
  1,
  level(0, 'decimal', '%1.', '', 7),
  level(1, 'decimal', '%1.%2'),
  level(2, 'lowerLetter', '(%3)'),
);

async function read(body: string[], numbering = CLAUSES + list(1), styles = '') {
  const file = zip({
    'word/document.xml': wordPart('document', `<w:body xmlns:m="m" xmlns:mc="${MC}">${body.join('')}</w:body>`),
    'word/numbering.xml': wordPart('numbering', numbering),
    'word/styles.xml': wordPart('styles', styles),
  });
  return (await setUp({ 'a.docx': file }).text('read_file', { path: 'a.docx' })).split('\n').filter(Boolean);
}
const MC = 'http://schemas.openxmlformats.org/markup-compatibility/2006';

it('numbers headings and clauses as Word does, past other paragraphs', async () => {
  const heading = (text) => item(text, 0, val('pStyle', 'Heading1'));
  const body = [heading('Pay'), item('Due', 1), line('Aside'), item('Late', 1), item('interest', 2), item('costs', 2)];
  expect(await read([...body, heading('End'), item('Notice', 1), item('written', 2)])).toEqual([
    '# 7. Pay',
    '  7.1 Due',
    'Aside',
    '  7.2 Late',
    '    (a) interest',
    '    (b) costs',
    '# 8. End',
    '  8.1 Notice',
    '    (a) written',
  ]);
});

it('counts on through lists of one scheme, unless one restarts', async () => {
  const lists =
    list(1) + list(2, 1) + list(3, 1, val('startOverride', 1)) + list(4, 1, level(0, 'upperRoman', '&lt;%1&amp;'));
  const body = [1, 2, 3, 3, 4, 0, 99].map((id) => line('x', inList(id)));
  expect(await read(body, CLAUSES + lists)).toEqual(['7. x', '8. x', '1. x', '2. x', '<III& x', 'x', 'x']);
});

it('numbers through styles, and through a list style', async () => {
  const numbering =
    scheme(
      1,
      val('styleLink', 'Legal'),
      level(0, 'upperLetter', '%1.'),
      level(1, 'decimal', '%1%2', val('pStyle', 'Sub')),
    ) +
    scheme(2, val('numStyleLink', 'Legal')) +
    list(1) +
    list(2);
  const numbered = `<w:pPr><w:numPr>${val('numId', 1)}</w:numPr></w:pPr>`;
  const styles =
    style('Top', numbered) +
    style('Heir', val('basedOn', 'Top')) +
    style('Sub', val('basedOn', 'Top')) +
    style('Legal', numbered).replace('paragraph', 'numbering');
  const body = ['Top', 'Sub', 'Heir'].map((id) => line(id, val('pStyle', id)));
  body.push(line('Off', val('pStyle', 'Top') + inList(0)), line('Linked', inList(2)));
  expect(await read(body, numbering, styles)).toEqual(['A. Top', '  A1 Sub', 'B. Heir', 'Off', 'C. Linked']);
});

it('follows legal style, a level that never restarts, and bullets', async () => {
  const section = level(1, 'decimalZero', '%1.%2', `${val('lvlRestart', 0)}<w:isLgl/>`);
  const numbering = scheme(1, level(0, 'upperRoman', 'Article %1', '', 4), section, level(2, 'bullet', 'o')) + list(1);
  const body = [1, 0, 1, 2].map((depth) => item('x', depth));
  expect(await read([line('Top'), ...body], numbering)).toEqual([
    'Top',
    '  4.01 x',
    'Article V x',
    '  5.02 x',
    '    - x',
  ]);
});

it('counts no paragraph that is deleted, a section break, or the copy of a text box', async () => {
  const deleted = '<w:rPr><w:del/></w:rPr>';
  const box = `<mc:AlternateContent><mc:Choice>${item('Box')}</mc:Choice><mc:Fallback>${item('Box')}</mc:Fallback></mc:AlternateContent>`;
  const body = [
    item('', 0, deleted),
    item('One'),
    item('', 0, '<w:sectPr/>'),
    box,
    item('Jo', 0, deleted),
    item('ined'),
  ];
  expect(await read(body)).toEqual(['7. One', '8. Box', '9. Joined']);
});

it('keeps a numbered cell in its row, even with no text', async () => {
  const row = (text, merge = '') =>
    `<w:tr><w:tc><w:tcPr>${merge}</w:tcPr>${item('')}</w:tc><w:tc>${line(text)}</w:tc></w:tr>`;
  const rows = row('Bolts', val('vMerge', 'restart')) + row('Nuts', '<w:vMerge/>') + row('Glue');
  expect(await read([`<w:tbl>${rows}</w:tbl>`])).toEqual(['7. | Bolts', '(as above) | Nuts', '8. | Glue']);
});

it.each([
  [1994, 'upperRoman', 'MCMXCIV'],
  [3888, 'lowerRoman', 'mmmdccclxxxviii'],
  [26, 'upperLetter', 'Z'],
  [28, 'lowerLetter', 'bb'],
  [1e9, 'lowerLetter', '1000000000'],
  [3, 'none', ''],
  [3, 'chineseCounting', '3'],
])('writes %d in %s', (count, format, text) => expect(numeral(count, format)).toBe(text));

it('writes equations on one line, with their structure', async () => {
  const m = (name, ...inner) => `<m:${name}>${inner.join('')}</m:${name}>`;
  const t = (text) => m('r', m('t', text));
  const e = (text) => m('e', t(text));
  const set = (name, key, value) => m(`${name}Pr`, `<m:${key} m:val="${value}"/>`);
  const equations = {
    'fee<0.03x': t('fee&lt;0.03x') + `<w:del>${t('9')}</w:del>` + m('r', '<w:rPr><w:vanish/></w:rPr>', m('t', '8')),
    '((a+1)/(2b))c': m('f', m('num', t('a+1')), m('den', t('2b'))) + t('c'),
    'x^2 y_(i+1)': m('sSup', e('x'), m('sup', t('2'))) + m('sSub', e('y'), m('sub', t('i+1'))),
    '(1+r)^n': m('sSup', m('e', m('d', e('1+r'))), m('sup', t('n'))),
    '√(x)+y^(1/3)': m('rad', m('deg'), e('x')) + t('+') + m('rad', m('deg', t('3')), e('y')),
    '∑_(i=1) ^n (2i)': m('nary', set('nary', 'chr', '∑'), m('sub', t('i=1')), m('sup', t('n')), e('2i')),
    '[1, 2; 3, 4)': m('d', set('d', 'begChr', '['), m('e', m('m', m('mr', e('1'), e('2')), m('mr', e('3'), e('4'))))),
    'sin (2x)': m('func', m('fName', t('sin')), e('2x')),
  };
  const body = Object.values(equations).map((xml) => `<w:p>${m('oMathPara', m('oMath', xml))}</w:p>`);
  expect(await read(body)).toEqual(Object.keys(equations));
});
