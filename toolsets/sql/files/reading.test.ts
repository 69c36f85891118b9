import { sheetFolders, styled, workbook } from '../fixtures/spreadsheets.js';

const open = sheetFolders();
const read = (content, reading = {}) =>
  open({ [typeof content === 'string' ? 't.csv' : 't.xlsx']: content }, { reading }).db.query('SELECT * FROM t');
const column = async (cells: string[], reading = {}) => {
  const { rows, note } = await read(['k\tv', ...cells.map((cell) => `x\t${cell}`)].join('\n'), reading);
  return { values: rows.map((row) => row[1]), note };
};

// prettier-ignore
it.each([
  [['1.234', '2.5'], [1.234, 2.5]],
  [['1.234', '2,5'], [1234, 2.5]],
  [['1,234', '1,234,567', '12,34,567'], [1234, 1234567, 1234567]],
  [['0.125', '1.234'], [0.125, 1.234]],
  [["1'234.50", '1 000', '(7.5)', '3-', '−2', '1.5E+3'], [1234.5, 1000, -7.5, -3, -2, 1500]],
  [['$1,200.50', '-$3', '($4.00)', '$ -', '5'], [1200.5, -3, -4, null, 5]],
  [['12,5 %', '7%'], [0.125, 0.07]],
  [['5', 'N/A', '-', 'null'], [5, null, null, null]],
  [['NA', 'DE', 'N/A'], ['NA', 'DE', null]],
  [['75001', '01067'], ['75001', '01067']],
  [['1', '12345678901234567890'], ['1', '12345678901234567890']],
  [['01/02/2024', '13/02/2024'], ['2024-02-01', '2024-02-13']],
  [['01/02/2024', '2/13/24'], ['2024-01-02', '2024-02-13']],
  [['Jan 5, 2024', '5-Jan-24', '3. März 2024', '2024/3/1'], ['2024-01-05', '2024-01-05', '2024-03-03', '2024-03-01']],
  [['1/31/2024 1:05 PM', '2024-02-01', '2024-02-02 9:00'], ['2024-01-31 13:05:00', '2024-02-01 00:00:00', '2024-02-02 09:00:00']],
  [['2024-01-31T23:30:00-05:00', '2024-02-01T01:00:00.5Z'], ['2024-02-01 04:30:00', '2024-02-01 01:00:00.500']],
  [['Jan-24', 'Dec-23', 'March 2024'], ['2024-01-01', '2023-12-01', '2024-03-01']],
  [['TRUE', 'false'], [1, 0]],
  [['Jan 31, 2024 11:30:00 PM PST', 'Apr 1, 2024 1:00:00 AM PDT'], ['2024-01-31 23:30:00', '2024-04-01 01:00:00']],
  [['31.01.2024 13.05'], ['2024-01-31 13:05:00']],
  [['1:30', '10:15', '1:05 PM', '12:10 am'], ['01:30', '10:15', '13:05', '00:10']],
  [['1:30:00', '26:15:00', '-0:45:00'], [1.5, 26.25, -0.75]],
  [['192.168.100.101', '10.0.0.1'], ['192.168.100.101', '10.0.0.1']],
  [['1:50', '1:100'], ['1:50', '1:100']],
  [['Set 1', 'Set 2'], ['Set 1', 'Set 2']],
  [['Rent for May 2024', '2024-01-31-A'], ['Rent for May 2024', '2024-01-31-A']],
])('reads %j as %j', async (cells, values) => {
  expect(await column(cells)).toEqual({ values });
});

// prettier-ignore
it.each([
  [['5', '1.234'], /t\.csv, line 3: "1\.234".*decimal/, { decimal: ',' }, [5, 1234]],
  [['01/01/2024', '01/02/2024'], /line 3: "01\/02\/2024".*dateOrder to 'dmy' or 'mdy'\./, { dateOrder: 'mdy' }, ['2024-01-01', '2024-01-02']],
  [['5', 'tbd'], /line 3: "tbd".*nulls/, { nulls: ['tbd'] }, [5, null]],
  [['1.5', '2,5'], /conflicting.*line 3: "2,5"/, { textColumns: ['v'] }, ['1.5', '2,5']],
  [['$5', '€6'], /units differ.*line 3: "€6"/, { textColumns: ['v'] }, ['$5', '€6']],
  [['Jan-05', 'Jan-06'], /days or years.*line 3/, { textColumns: ['v'] }, ['Jan-05', 'Jan-06']],
  [['2024-01-31 09:00 PST', '2024-01-31 09:00 EST'], /zones differ.*line 3/, { textColumns: ['v'] }, ['2024-01-31 09:00 PST', '2024-01-31 09:00 EST']],
  [['Wed Jan 31 23:30:00 2024'], /unknown form.*line 2/, { textColumns: ['v'] }, ['Wed Jan 31 23:30:00 2024']],
  [['31/01/2024 at noon'], /unknown form/, { textColumns: ['v'] }, ['31/01/2024 at noon']],
  [['4:13', '1:02:03'], /units differ/, { textColumns: ['v'] }, ['4:13', '1:02:03']],
  [['192.168.100.101'], /IP addresses.*line 2.*decimal/, { decimal: ',' }, [192168100101]],
  [['5%', '6'], /units differ/, { textColumns: ['v'] }, ['5%', '6']],
])('names the doubt in %j, until it is settled', async (cells, doubt, reading, values) => {
  expect(await column(cells)).toEqual({ values: cells, note: expect.stringMatching(doubt) });
  expect(await column(cells, reading)).toEqual({ values });
});

it('names a year of two digits that could be in either century', async () => {
  expect(await column(['15/03/2028', '15/03/31'])).toEqual({
    values: ['2028-03-15', '1931-03-15'],
    note: expect.stringMatching(/years of two digits.*line 3: "15\/03\/31"/),
  });
  expect((await column(['Jan-29', 'Mar-45'])).note).toMatch(/years of two digits.*line 3/);
  expect(await column(['15/03/1931', '15/03/85'])).toEqual({ values: ['1931-03-15', '1985-03-15'] });
  expect(await column(['31/01/24'], { dateOrder: 'dmy' })).toEqual({ values: ['2024-01-31'] });
});

it('decides on the last of many values', async () => {
  const { db } = open({ 't.csv': `a;b\n${'1.000;1\n'.repeat(20_000)}2,5;01\n` });
  expect((await db.query('SELECT sum(a), min(b) FROM t')).rows).toEqual([[20_000_002.5, '01']]);
});

// prettier-ignore
it.each([
  ['details of an export', 'Report,Sales\nExported,2024-01-31\n\nname,n,m\na,1,5\nb,2,6', 2],
  ['names of groups', ',Counts,\nname,n,m\na,1,5\nb,2,6', 2],
  ['subtotals', 'name,n,m\na,1,5\nb,2,6\nSubtotal,3,11\nc,4,1\nSubtotal,4,1\nGrand total,7,12\nAverage,2.33,4', 3],
  ['a total that is named in the second column', 'name,n,m\nNorth,a,5\nNorth,b,6\nNorth,Subtotal,11', 2],
  ['a row of units', 'name,n,m\n,kg,(each)\na,1,5', 1],
  ['a man called Max', 'name,n,m\na,1,5\nMax,2,6', 2],
  ['a repeated header', 'name,n,m\na,1,5\nname,n,m\nb,2,6', 2],
  ['a row with only a name', 'name,n,m\na,1,5\nAnn Lee,,\nBo Li,,\n\nSource: us', 3],
  ['a firm whose name starts like a total', 'name,n,m\na,1,5\nTotalEnergies,1,5', 2],
])('finds the data beside %s', async (_, text, count) => {
  const { columns, rows, note } = await read(text);
  expect([columns, rows.length, note]).toEqual([['name', 'n', 'm'], count, undefined]);
});

it.each([
  ['name,n\na,1\nTotal,9', /named like a total.*line 3.*skipRows/, { skipRows: [3] }, 1],
  ['name,n\na,1041\nb,2300\nYhteensä,3341', /may be a total.*line 4/, { skipRows: [4] }, 2],
  ['name,n\na,1041\nb,2300\n,3341', /taken for a total.*line 4/, { skipRows: [] }, 3],
  ['name,n\na,1\nb,2\n,3', /may be a total.*line 4/, { skipRows: [4] }, 2],
  ['page,n,rate\n,600,50%\na,400,40%\nb,200,60%', /may be a total.*line 2/, { skipRows: [2] }, 2],
  ['region,n\nAll regions,30\nN,10\nS,20', /may be a total.*line 2: "All regions"/, { skipRows: [2] }, 2],
  ['region,mean\nN,10\nS,20\nAll,14', /may be a total.*line 4: "All"/, { skipRows: [4] }, 2],
  ['name,n,m\na,1,5\nTotal Care,1,7', /named like a total/, { skipRows: [] }, 2],
  ['name,shipped\na,45306', /days since/, { textColumns: ['shipped'] }, 1],
  ['a,b,c,d\nx,1,2,3\nChecked by,Ann,,', /taken for notes.*line 3/, { skipRows: [3] }, 1],
  ['Ada,X,Rome\nBob,Y,Oslo', /taken for the header.*line 1: "Ada"/, { headerRow: 0 }, 2],
  ['Ada,Rome,N/A\nBob,Oslo,5', /taken for the header.*line 1/, { headerRow: 0 }, 2],
  ['Name,,\nAda,Sales,Rome\nBob,Ops,Oslo', /taken for the header.*line 2/, { headerRow: 0 }, 3],
  ['ean,n\n4.00638E+12,1', /lost digits.*line 2/, { textColumns: ['ean'] }, 1],
  ['created_at,n\n1706743800,1', /dates as numbers/, { textColumns: ['created_at'] }, 1],
  ['period,n\n20240131,1', /dates as numbers/, { textColumns: ['period'] }, 1],
  ['date,n\n31 янв. 2024,1', /unknown form/, { textColumns: ['date'] }, 1],
  ['item,note,n\nMug,"big,5\nPot,ok,7\nLid,12",2', /look like rows.*line 2.*quotes/, { quotes: false }, 3],
  ['item\tnote\nMug\t"big\nLid\t12"', /look like rows.*line 2/, { quotes: true }, 1],
  ['a,1\nb,5', /taken for the header.*line 1.*headerRow/, { headerRow: 0 }, 2],
  ['name,n\n"a\nb",1\nc,1,200\nd,2', /longer than the header.*line 4/, { skipRows: [4] }, 2],
])('names the doubt in the rows of %j', async (text, doubt, reading, count) => {
  expect((await read(text)).note).toMatch(doubt);
  const { rows, note } = await read(text, reading);
  expect([rows.length, note]).toEqual([count, undefined]);
});

const FUEL = 'day,payee,n\n13/01/2024,Shell,20\n14/01/2024,Esso,30\n';
const SUM = 'SELECT sum(n) FROM t';
const DAYS = 'day,n\n2024-01-05,1\n2024-03-01 13:30,2';

// prettier-ignore
it.each([
  [`${FUEL}15/01/2024,Total Energies,50\n16/01/2024,BP,7`, SUM, [107], /was kept.*line 4/],
  [`${FUEL}15/01/2024,Total,50\n16/01/2024,BP,7`, SUM, [107], /was kept.*line 4/],
  [`${FUEL}15/01/2024,Total Energies,40`, SUM, [90]],
  [`${FUEL}31/01/2024,Total,50`, SUM, [100], /was kept.*line 4: "Total"/],
  [`${FUEL},Total,50`, SUM, [50]],
  [`${FUEL}\nClosing balance,,460`, SUM, [50], /^A row was taken for a total.*line 5/],
  [`${FUEL}\n,Net,460`, SUM, [510], /may be a total.*line 5/],
  ['payee,n\nShell,50\nTotal,50\nBP,7', SUM, [107], /was kept.*line 3/],
  ['payee,city,n\nShell,Rome,50\nTotal,Paris,50', SUM, [100], /was kept.*line 3/],
  ['region,shop,n\nN,a,10\nN,b,20\nN,,30\nS,c,5\nS,d,6\nS,,11', SUM, [82], /was kept.*line 4: "N"; also at 7\)/],
  ['item,note,n\nMug,gift,1\nPot,gift,3\nCup,,4\nLid,,4\nPan,gift,2', SUM, [14]],
  ['item,note,n\nMug,gift,1\nPot,gift,3\nCup,,4\nPan,,2\nTotal,,10', SUM, [10]],
  ['item,n\nMat,5\nRope,7\nTotal Gym,12', SUM, [24], /was kept.*line 4: "Total Gym"/],
  ['item,n\nMug,0\nPot,0\nTotal Care,0\nLid,4', 'SELECT count(*) FROM t', [4]],
  ['item,n\nMug,1\nPot,2\nTotal,3\nCup,4\nLid,5\nTotal,9', SUM, [12]],
  ['item,n\nSales,10\nFees,5\nTotal income,15\nRent,3\nPay,4\nTotal costs,7', SUM, [22]],
  ['day,n\n2024-01-01,1\n2024-01-02,2\nTotal spent,3', SUM, [3]],
  ['item,n\na,1041\nb,2300\nTotal Care,3341\nTotal Gym,8', SUM, [6690], /was kept/],
  ['id,n\n1,5\n2,6\n3,11', SUM, [22]],
  ['item,sales\nMug,1\nPot,2\nTotal sales,3', 'SELECT sum(sales) FROM t', [3]],
  ['day,item,n,balance\n2024-01-01,Opening balance,,90\n2024-01-02,Pay,5,95', SUM, [5]],
  ['day,item,n\n2024-01-01,Opening balance,90\n2024-01-02,Pay,5', SUM, [95], /line 2: "Opening balance"/],
  ['region,shop,n\nN,a,1\n,b,2\nS,c,3\n,d,6\n,e,1', SUM, [13]],
  ['id,price,n,m\n7,$25.00,2,5', "SELECT price / n, m / n, 'no. ' || id FROM t", [12.5, 2.5, 'no. 7']],
  ['code,n\n4.1,10\n4.10,20', 'SELECT code FROM t GROUP BY 1', ['4.1', '4.10']],
  ['item,n\n4.1,10\n4.10,20', 'SELECT item FROM t GROUP BY 1', [4.1], /spellings.*line 3: "4\.10"/],
  [DAYS, `${SUM} WHERE day BETWEEN '2024-01-05' AND '2024-03-01'`, [3]],
  [DAYS, "SELECT day_with_time FROM t WHERE day = '2024-03-01'", ['2024-03-01 13:30:00']],
  [DAYS, `${SUM} WHERE day_with_time <= '2024-03-01'`, [1], /Compare date\(day_with_time\)/],
  ['at,n\n2024-01-05 10:00Z,1\n2024-01-05 09:00,2', 'SELECT n FROM t ORDER BY at', [2, 1], /no zone.*line 3/],
  [',2023,,2024,\nShop,Units,Rev,Units,Rev\na,1,10,2,20', 'SELECT rev_2023, rev_2024 FROM t', [10, 20]],
  ['line,2024-01-01,2024-02-01\nRent,1,2', 'SELECT _2024_02_01 FROM t', [2]],
  ['Crop,2023,2024\nRye,1,2', 'SELECT _2024 FROM t', [2]],
  ['Staff,,\nName,Team,City\nAda,Ops,Rome', 'SELECT team FROM t', ['Ops']],
  ['English,French\ndog,chien', 'SELECT french FROM t', ['chien']],
  ['Acme\nProfit and loss\n\n,Total\nSales,10\nFees,5', 'SELECT sum(total) FROM t', [15]],
  ['name,address,n\nAda,"1 Main St, Apt 2\nRome, IT",5', SUM, [5]],
  ['date,id\n20240131,20240131', 'SELECT * FROM t', ['2024-01-31', 20240131]],
  ['phone,n\n612 345 678,1', 'SELECT phone FROM t', ['612 345 678']],
  ['task,duration\na,1:30\nb,10:15', 'SELECT max(duration) FROM t', ['10:15']],
  ['task,hours\na,1:30\nb,10:15\nTotal,11:45', 'SELECT sum(hours) FROM t', [11.75]],
  ['item,Jan-24,Feb-24\na,1,2', 'SELECT feb_24 FROM t', [2]],
])('answers over %j: %s', async (...[text, sql, values, doubt]) => {
  const { rows, note = '' } = await open({ 't.csv': text }).db.query(sql);
  expect([rows.flat(), note]).toEqual([values, expect.stringMatching(doubt ?? /^$/)]);
});

it('gives the title in the guidance, and quotes keywords', async () => {
  const files = { 't.csv': 'In thousands of EUR\n\nWhen,Order\na,1' };
  const { text } = await open(files).db.guide.overview(true);
  expect(text).toBe(`CREATE TABLE t ( -- titled 'In thousands of EUR'\n"when" TEXT,\n"order" REAL\n);`);
  expect((await open(files).db.guide.overview(false)).text).not.toContain('EUR');
});

it('refuses to sum words, but counts them', async () => {
  const { db } = open({ 't.csv': 'firm,worth\na,$1.2M\nb,$3B' });
  await expect(db.query('SELECT sum(worth) FROM t')).rejects.toThrow('no sum (t.csv, line 2: "$1.2M")');
  expect((await db.query("SELECT sum(worth LIKE '%M') FROM t")).rows).toEqual([[1]]);
});

it('names repeated and blank headers', async () => {
  const { columns } = await read('Unit Price,,n,N,2024\na,b,1,2,3');
  expect(columns).toEqual(['unit_price', 'column_2', 'n', 'n_2', '_2024']);
});

it('reads one column with decimal commas', async () => {
  expect((await read('n\n1,5\n2,25\n')).rows).toEqual([[1.5], [2.25]]);
});

it('names text that is not UTF-8', async () => {
  const files = { 't.csv': Buffer.from('city,n\nKöln,1', 'latin1') };
  expect((await open(files).db.query('SELECT n FROM t')).note).toMatch(/line 2.*encoding/);
  const { db } = open(files, { reading: { encoding: 'windows-1252' } });
  expect((await db.query('SELECT city FROM t')).rows).toEqual([['Köln']]);
});

it.each(['a,b\n1,2\n"x,3\ny,4', 'a,b\n1,2\n"x,3\n"y",4'])('refuses the open quote in %j', async (text) => {
  await expect(read(text)).rejects.toThrow('A quote on line 3 is not closed');
});

describe('a workbook', () => {
  it('gives what its cells stand for', async () => {
    const cells = [
      [styled('date', 45322), '2024-01-31'],
      [styled('dateTime', 45322.75), '2024-01-31 18:00:00'],
      [styled('duration', 0.3125), 7.5],
      [styled('time', 0.3125), '07:30:00'],
      [styled('euros', -1.234), -1.234],
      [styled('postcode', 1067), '01067'],
      [styled('percent', 0.25), 0.25],
      [1.234, 1.234],
      [{ xml: '<f>0.1+0.2</f><v>0.30000000000000004</v>' }, 0.3],
      [{ attributes: 't="inlineStr"', xml: '<is><r><t>a</t></r><r><t>b</t></r><rPh><t>c</t></rPh></is>' }, 'ab'],
    ];
    const { rows } = await read(workbook({ S: [cells.map(() => 'h'), cells.map(([cell]) => cell)] }));
    expect(rows).toEqual([cells.map(([, value]) => value)]);
  });

  it.each([
    [{ xml: '<f>A2</f><v/>' }, '', /Open and save/],
    [{ xml: '<f>A2</f><v>0</v>' }, '<calcPr fullCalcOnLoad="1"/>', /Open and save/],
    [{ attributes: 't="e"', xml: '<f>1/0</f><v>#DIV/0!</v>' }, '', /line 3: "#DIV\/0!"/],
  ])('names a formula with no result: %j', async (cell, settings, doubt) => {
    const { rows, note } = await read(workbook({ S: [['n'], [1], [cell]] }, { settings }));
    expect([rows, note]).toEqual([[[1], [null]], expect.stringMatching(doubt)]);
  });

  it('tells the currency of a format, and sums no mixture', async () => {
    const rows = [
      ['fee', 'paid'],
      [styled('euros', 100), styled('euros', 100)],
      [styled('euros', 2.5), styled('dollars', 100)],
    ];
    const { db } = open({ 't.xlsx': workbook({ S: rows }) });
    expect((await db.query('SELECT sum(fee) FROM t')).rows).toEqual([[102.5]]);
    expect((await db.describe('t')).columns[0].comment).toBe('in €');
    await expect(db.query('SELECT sum(paid) FROM t')).rejects.toThrow(/units differ.*line 3: "\$100"/);
  });

  it('has NULL for a column of formulas that all lack results', async () => {
    expect((await read(workbook({ S: [['n'], [{ xml: '<f>1+1</f>' }]] }))).rows).toEqual([[null]]);
  });

  it('repeats a merged label, but not a merged amount', async () => {
    const afterRows = '<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="C2:C3"/></mergeCells>';
    // prettier-ignore
    const { rows } = await read(workbook({ S: [['region', 'n', 'fee'], ['North', 1, 9], [null, 2], [null, 7]] }, { afterRows }));
    expect(rows.join(' ')).toBe('North,1,9 North,2, ,7,');
  });
});
