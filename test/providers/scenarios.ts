import fc from 'fast-check';
import { file, image } from 'toolwright';
import { SERVERS } from './servers.js';

const bytes = (text: string) => Buffer.from(text, 'latin1');
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const JPEG = bytes('\xff\xd8\xff\xe0\0\x10JFIF\0\xff\xd9');
const PDF = bytes('%PDF-1.4\n%%EOF\n');

/** What shows, in one form or another, that these attachments were delivered. */
export const TRACES = { png: PNG.toString('base64'), csv: 'month,total' };

/** `site` is where links lead. */
export const ATTACHMENTS = {
  png: () => image(PNG, 'image/png'),
  gif: () => image(bytes('GIF89a\x01\0\x01\0\0\0\0;'), 'image/gif'),
  'mislabelled image': () => image(JPEG, 'image/png'),
  'image/jpg': () => image(JPEG, 'image/jpg'),
  'not an image': () => image(bytes('<html>Not found</html>'), 'image/png'),
  svg: () => image(bytes('<svg xmlns="http://www.w3.org/2000/svg"/>'), 'image/svg+xml'),
  'empty image': () => image(bytes(''), 'image/png'),
  'linked image': (site) => image(new URL('/photo', site)),
  pdf: () => file('invoice.pdf', PDF, 'application/pdf'),
  'not a pdf': () => file('invoice.pdf', bytes('<html>Sign in</html>'), 'application/pdf'),
  'empty pdf': () => file('invoice.pdf', bytes(''), 'application/pdf'),
  'image as a file': () => file('photo.png', PNG, 'image/png'),
  csv: () => file('sales.csv', bytes('month,total\n1,20\n'), 'text/csv'),
  'empty csv': () => file('sales.csv', bytes(''), 'text/csv'),
  zip: () => file('all.zip', bytes('PK\x03\x04\0\xff'), 'application/zip'),
  'linked file': (site) => file('terms.pdf', new URL('/terms.pdf', site)),
};

/** Mostly the first value, to which a failure also shrinks. */
const mostly = (usual, ...slips) =>
  fc.oneof(
    { withCrossShrink: true },
    { arbitrary: fc.constant(usual), weight: 2 },
    { arbitrary: fc.constantFrom(...slips), weight: 1 },
  );

const HALF_EMOJI = 'Half \ud83d';
const attachment = mostly(undefined, ...Object.keys(ATTACHMENTS));

/** In arguments, `#` stands for a number that no other call has. */
const call = fc.record({
  name: mostly(
    'look',
    'pay',
    'pay',
    'fail',
    'quiet',
    '',
    'functions.look',
    'multi_tool_use.parallel',
    'look<|channel|>x',
    'x'.repeat(300),
    'söka',
  ),
  id: mostly(
    'own',
    'missing',
    '',
    'call_0',
    'call_0',
    'functions.look:0',
    'a b/ü',
    `${'long'.repeat(30)}1`,
    `${'long'.repeat(30)}2`,
  ),
  args: mostly('{"n":#}', '', '{"n":#', '[#]', '"#"', 'null', "{'n':#}", '{"n":#}{"n":#}', '{"n":#,"note":"\\ud83d"}'),
  attachment,
});

const reply = fc.record({
  text: mostly('', 'Let me see.', 'Let me see.', '\n\n', HALF_EMOJI, '<think>Hm.</think>'),
  thought: fc.constantFrom(undefined, 'I should look it up.'),
  calls: fc.array(call, { maxLength: 3 }),
  end: mostly('stop', 'length', 'refusal', 'outage', 'outage'),
});

const agent = fc.record({
  tools: mostly(true, false),
  instructions: fc.constantFrom(undefined, 'Be brief.'),
  structured: mostly(false, true),
  modelSettings: mostly({}, { maxTokens: 2000 }, { parallelToolCalls: false }, { toolChoice: 'required' }),
});

/** `none` goes on from a history that a failure left unanswered. */
const input = fc.record({
  kind: mostly(
    'text',
    'none',
    'none',
    'system first',
    'system last',
    'two messages',
    'blank part',
    'blank',
    'half emoji',
  ),
  attachment,
});

const run = fc.record({ input, replies: fc.array(reply, { maxLength: 3 }), streamed: fc.boolean() });

const visit = fc.record({
  server: fc.constantFrom(...Object.keys(SERVERS)),
  fallback: mostly(undefined, ...Object.keys(SERVERS)),
  agent,
  runs: fc.array(run, { minLength: 1, maxLength: 3 }),
});

/** A conversation that visits some servers, and how it then goes on at every server. */
export const scenarios = fc.record({
  visits: fc.array(visit, { minLength: 1, maxLength: 3 }),
  next: fc.record({ agent, kind: fc.constantFrom('text', 'none'), streamed: fc.boolean() }),
});
