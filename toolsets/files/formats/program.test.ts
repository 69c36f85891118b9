import { buildSync } from 'esbuild';

it('needs no helper from a compiler that keeps names, as tsx does', () => {
  const entryPoints = ['toolsets/files/formats/program.ts'];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, keepNames: true, format: 'cjs', write: false });
  const module = { exports: { PROGRAM: '' } };
  new Function('module', outputFiles[0].text)(module);
  expect(module.exports.PROGRAM).toContain('w:startOverride');
  expect(module.exports.PROGRAM).not.toContain('__name');
});
