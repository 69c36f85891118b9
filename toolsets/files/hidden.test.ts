import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DocumentTools } from 'toolwright/toolsets/documents';
import { FileTools } from 'toolwright/toolsets/files';
import { setUp, tree } from './fixtures/tree.js';

const SECRET = `credentials.json|credentials (1).json|gcp-credentials.json.bak|credentials.txt|client_secret_12.json
|serviceAccountKey.json|secrets.yaml|app-secret.yml|terraform.tfstate|terraform.tfstate.backup|prod.tfvars|id_rsa.bak
|id_ed25519_work|deploy_rsa|prod.env.bak|prod.env~|#prod.env#|.prod.env.swp|prod.env.2024-01-31|app.env.production
|server.key.old|server.pem.txt|site.key copy 2|.npmrc.orig|.bash_history|release.jks|.git.bak/config`.split(/\n?\|/);
const PLAIN = `credentials.ts credentials.md secrets.ts secretary.json environment.ts app.env.ts api.key.ts main.tf
keys.txt notes.bak package.json .gitignore .github/ci.yml`.split(/\s/);

it('hides common secrets and their copies, and not the files that only sound like them', async () => {
  const { text, code, root } = setUp(Object.fromEntries([...SECRET, ...PLAIN].map((name) => [name, 'hunter2'])));
  const found = (await text('search_files', { query: 'hunter2' })).split('\n').map((line) => line.split(':')[0]);
  expect(found.sort()).toEqual(PLAIN.toSorted());
  for (const path of SECRET) expect([path, await code('read_file', { path })]).toEqual([path, 'files_not_allowed']);
  const { results } = await new DocumentTools({ root, include: ['*'] }).searchDocuments('hunter2', 20);
  expect(results.map(({ source }) => source).sort()).toEqual(PLAIN.toSorted());
});

it('hides a place however its path is written, or refuses the path', async () => {
  const { base, root } = tree({ 'private/a.txt': '', 'public.txt': '' });
  const alias = join(base, 'my [alias]');
  symlinkSync(root, alias);
  const paths = [`${root}/private`, `${alias}/private/`, `${root}/priv*`, relative('.', `${root}/private`)];
  for (const glob of [...paths, '/private', './private', '../root/private', 'other/../private']) {
    for (const given of [root, alias]) {
      expect([glob, await new FileTools({ root: given, hide: [glob] }).listFiles()]).toEqual([glob, 'public.txt']);
    }
  }
  for (const glob of [root, base, `${base}/*/private`, '../private', `file://${root}/private`]) {
    expect(() => new FileTools({ root, hide: [glob] })).toThrow('names nothing inside the root');
  }
});

it('names the documents whose format it cannot search', async () => {
  const { root } = tree({ 'leave.odt': 'PK', 'pay.md': 'Salary', 'logo.png': '' });
  expect((await new DocumentTools({ root }).searchDocuments('holiday')).note).toMatch(
    /format: leave\.odt\. Not documents, so not searched: logo\.png\.$/,
  );
});
