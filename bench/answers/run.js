// Has `toolwright eval` judge a model's answers. After a build, with llama-server running:
//   node bench/answers/run.js --chinook Chinook_Sqlite.sqlite --part aside
// Chinook is by Luis Rocha (MIT): https://github.com/lerocha/chinook-database
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { SUBJECTS, casesOf } from './subjects.js';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values: options } = parseArgs({
  options: {
    chinook: text(),
    part: text('open'),
    subjects: text(Object.keys(SUBJECTS).join()),
    contenders: text('default,must-call,ai-sdk'),
    model: text('smollm3'),
    'base-url': text('http://127.0.0.1:8080/v1'),
    concurrency: text('1'),
    /** A file for every run's calls and answer. */
    out: text(),
  },
});
const subjects = options.subjects.split(',');
if (subjects.includes('chinook') && !options.chinook) {
  throw new Error('Give --chinook with the path of Chinook_Sqlite.sqlite, or leave chinook out of --subjects.');
}

const here = (path) => fileURLToPath(import.meta.resolve(path));
const folder = mkdtempSync(join(tmpdir(), 'toolwright-answers-'));

function evaluate(setup, cases) {
  const command = [here('../../dist/esm/cli/main.js'), 'eval', here('./agent.js'), cases];
  const flags = ['--json', '--min', '0', '--concurrency', options.concurrency];
  const ANSWERS_SETUP = JSON.stringify({ ...setup, model: options.model, baseURL: options['base-url'] });
  const { status, stdout } = spawnSync(process.execPath, [...command, ...flags], {
    env: { ...process.env, ANSWERS_SETUP },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`Not every question was judged:\n${stdout}`);
  return JSON.parse(stdout);
}

const reports = [];
try {
  // One subject at a time, so that the server keeps its prompt.
  for (const subject of subjects) {
    const { toolset, create } = SUBJECTS[subject];
    const [path, cases] = [join(folder, subject), join(folder, `${subject}.json`)];
    create(path, options.chinook);
    writeFileSync(cases, JSON.stringify(casesOf(subject, path, options.part), null, 1));
    for (const contender of options.contenders.split(',')) {
      const report = evaluate({ toolset, path, contender }, cases);
      console.log(`${subject.padEnd(10)} ${contender.padEnd(10)} ${report.rightAnswer.right}/${report.rightAnswer.of}`);
      reports.push({ subject, contender, ...report });
    }
  }
} finally {
  if (options.out) writeFileSync(options.out, JSON.stringify(reports, null, 1));
  rmSync(folder, { recursive: true });
}
