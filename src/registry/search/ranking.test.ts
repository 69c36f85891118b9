import { ToolRegistry, createFunctionTool } from 'toolwright';

async function ranked(descriptions, query, limit = 10) {
  const tools = Object.entries(descriptions).map(([name, description]) =>
    createFunctionTool(() => name, { name, description }),
  );
  return (await new ToolRegistry(tools).search(query, { limit })).map(({ name }) => name);
}

test('politeness does not outweigh the subject', async () => {
  const tools = { chat: 'Could you please tell me what you would like?', tides: 'High and low water at a port.' };
  expect(await ranked(tools, 'Could you please tell me the tides?', 1)).toEqual(['tides']);
});

test('a small word still decides between tools that differ by nothing else', async () => {
  const tools = { check_on: 'For a guest.', check_in: 'For a guest.' };
  expect(await ranked(tools, 'check in the guest')).toEqual(['check_in', 'check_on']);
});

test('forms of a word match even when they share no piece', async () => {
  expect(await ranked({ first: 'Boil an egg.', second: 'Fry an egg.' }, 'fried')).toEqual(['second']);
});

test('one long word does not outvote two short ones', async () => {
  const tools = { first: 'Certificates.', second: 'Tax due by zone.' };
  expect(await ranked(tools, 'tax due on certificates', 1)).toEqual(['second']);
});

test('an everyday synonym finds a tool, behind one that has the word itself', async () => {
  const tools = { first: 'List movies.', second: 'List films.', third: 'List planets.' };
  expect(await ranked(tools, 'films')).toEqual(['second', 'first']);
  expect(await ranked(tools, 'movie')).toEqual(['first', 'second']);
});

test('a tool whose whole name is asked for comes before a more special one', async () => {
  const tools = { invoice_archive_export: 'Invoice.', invoice: 'Prints what is owed.', other: 'Prints a label.' };
  expect(await ranked(tools, 'invoice', 1)).toEqual(['invoice']);
});

test.each(['. ', '? ', '\n', '。'])('a short request keeps a place beside a wordy one, after %j', async (end) => {
  const tools = {
    first: 'Orbital velocity, altitude and period of a satellite.',
    second: 'Orbital velocity of a comet.',
    third: 'Knit socks.',
    fourth: 'Bake bread.',
  };
  const query = `Orbital velocity, altitude and period of a satellite${end}Socks`;
  expect(await ranked(tools, query, 2)).toEqual(['first', 'third']);
});

test.each(['帮我查询git状态', 'git을 확인해줘', 'gitの状態', 'ตรวจสอบgitให้หน่อย'])(
  'a Latin word is found with no space around it: %s',
  async (query) => {
    expect(await ranked({ first: 'Runs npm.', second: 'Runs git.' }, query)).toEqual(['second']);
  },
);

test('a name without words and a huge word spoil no score', async () => {
  const tools = { _: 'Knit socks and hats.', blob: 'z'.repeat(200_000), socks: 'Knit socks.' };
  expect(await ranked(tools, '... ? socks. qqq. ')).toEqual(['socks', '_']);
});
