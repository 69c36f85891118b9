import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { generate } from '../src/generator/index.js';

test("every toolset's committed schemas are fresh (if not: npm run generate)", () => {
  const directories = readdirSync('toolsets').filter((name) => existsSync(`toolsets/${name}/index.ts`));
  const targets = directories.map((name) => ({ paths: [`toolsets/${name}`] }));
  for (const { path, text, errors } of generate('tsconfig.json', targets).modules) {
    expect(errors).toEqual([]);
    expect({ path, text: readFileSync(path, 'utf8').replaceAll('\r', '') }).toEqual({ path, text });
  }
});
