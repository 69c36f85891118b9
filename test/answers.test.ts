import { join } from 'node:path';
import { Agent, extractTools } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { DocumentTools } from 'toolwright/toolsets/documents';
import { SqlTools } from 'toolwright/toolsets/sql';
import { SUBJECTS, casesOf, questionsOf } from '../bench/answers/subjects.js';
import { tree } from '../toolsets/files/fixtures/tree.js';

const root = join(tree().base, 'office');
SUBJECTS.office.create(root);
const sheets = new SqlTools({ files: root });
const tools = [extractTools(sheets), extractTools(new DocumentTools({ root }))];
const cases = casesOf('office', root, 'all');
afterAll(() => sheets.close());

/** What a model reads after making this call. */
async function shown(name, args) {
  const model = scriptedModel([{ toolCalls: [{ name, args }] }, 'Done.']);
  await new Agent({ name: 'Assistant', model, tools }).run('Look it up.');
  return model.requests[1].messages.at(-1)!.content as string;
}

it.each(questionsOf('office'))('the tools reach the answer to: $question', async ({ question, search, uses, sql }) => {
  const { answer } = cases.find((it) => it.question === question);
  if (search) {
    const [best] = JSON.parse(await shown('search_documents', { query: search })).results;
    expect(best.excerpt.replaceAll(',', '')).toMatch(new RegExp(`\\b${uses ?? answer}\\b`));
  }
  if (sql) {
    const [expected] = answer;
    expect(expected).toBeTruthy();
    const { rows } = JSON.parse(await shown('run_query', { query: sql }));
    expect(rows.flatMap(Object.values)).toEqual([typeof expected === 'number' ? expect.closeTo(expected) : expected]);
  }
});

it('sets a third of the questions aside', () => {
  expect(['aside', 'open'].map((part) => casesOf('office', root, part).length)).toEqual([10, 20]);
});
