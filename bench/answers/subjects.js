// What the questions are about, and the questions as cases of `toolwright eval`.
import { copyFileSync, readFileSync } from 'node:fs';
import Database from 'libsql';
import { parse } from 'yaml';
import { createClinic, createHelpdesk } from './databases.js';
import { createHandbook, createProject } from './folders.js';
import { createOffice } from './office.js';
import { seeded } from './random.js';

const SEED = 20_270;

export const SUBJECTS = {
  chinook: { toolset: 'sql', create: (path, chinook) => copyFileSync(chinook, path) },
  clinic: { toolset: 'sql', create: createClinic },
  helpdesk: { toolset: 'sql', create: createHelpdesk },
  files: { toolset: 'files', create: createProject },
  documents: { toolset: 'documents', create: createHandbook },
  office: { toolset: 'office', create: createOffice, reference: (path) => `${path}.db` },
};

export const questionsOf = (subject) =>
  parse(readFileSync(new URL(`questions/${subject}.yaml`, import.meta.url), 'utf8'));

/** `part` is `aside` (a third, drawn by seed, that nothing may be tuned on), `open` (the rest) or `all`. */
export function casesOf(subject, path, part) {
  const all = questionsOf(subject);
  const database = SUBJECTS[subject].reference?.(path) ?? path;
  const { next } = seeded(SEED + Object.keys(SUBJECTS).indexOf(subject) * 1_009);
  const drawn = all.map((it) => [next(), it]).sort(([a], [b]) => a - b);
  const aside = new Set(drawn.slice(0, Math.round(all.length / 3)).map(([, it]) => it));
  return all
    .filter((it) => part === 'all' || aside.has(it) === (part === 'aside'))
    .map(({ sql, search, uses, ...rest }) => ({ ...rest, ...(sql && expectedOf(sql, database)) }));
}

/** An answer that also names the runner-up has listed the candidates, and not chosen. */
function expectedOf(sql, path) {
  const database = new Database(path);
  const rowsOf = (query) => database.prepare(query).raw().all();
  const answer = rowsOf(sql).flat();
  const runnerUp = sql.endsWith('LIMIT 1') ? rowsOf(`${sql} OFFSET 1`) : [];
  database.close();
  return { answer, without: runnerUp.map((row) => row.join(' ')) };
}
