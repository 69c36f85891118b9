import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { build } from 'rolldown';
import { chunkGroups } from './chunks.js';
import { compact } from './compact.js';
import { programs, subpaths } from './entries.js';
import { tolerateMissingPeers } from './optional-peers.js';

const APART = 'toolwright-dist:';

const isOwn = (id) => isAbsolute(id) || /^([.\0]|toolwright|@oxc-project\/runtime)/.test(id);

/** Nest would take a ready-made toolset's constructor types for those of a subclass that was compiled without any. */
const dropConstructorTypes = {
  name: 'drop-constructor-types',
  renderChunk: (code, { moduleIds }) =>
    moduleIds.some((id) => id.startsWith(resolve('toolsets')))
      ? code.replace(/, \S+\("design:paramtypes", \[Object\]\)(?=\], \w+\))/g, '')
      : null,
};

const bundle = (input, output, ...plugins) =>
  build({
    input,
    platform: 'node',
    tsconfig: 'tsconfig.json',
    external: (id) => !isOwn(id),
    plugins: [...plugins, dropConstructorTypes, tolerateMissingPeers, compact],
    checks: { pluginTimings: false },
    onwarn: ({ message }) => {
      throw new Error(message);
    },
    output: { minifyInternalExports: true, strict: output.format === 'cjs', ...output },
  });

/** A .cts or .mts file is there for what only its own format can do. It stays a file, in dist/, for both builds. */
const keepApart = (apart) => ({
  name: 'keep-apart',
  resolveId: {
    filter: { id: /^\..*\.[cm]js$/ },
    handler(id, importer) {
      const path = resolve(dirname(importer), id);
      const file = `${basename(dirname(path))}-${basename(path)}`;
      apart.set(`dist/${file}`, path.replace(/js$/, 'ts'));
      return { id: `${APART}${file}`, external: true };
    },
  },
  renderChunk: (code, { fileName }) => code.replaceAll(APART, '../'.repeat(fileName.split('/').length)),
});

/** Only build tools load the generator, and Node lets them require an ES module. */
const shareGenerator = {
  name: 'share-generator',
  resolveId: {
    filter: { id: /\/generator\/index\.js$/ },
    handler: () => ({ id: `${APART}esm/generator.js`, external: true }),
  },
};

export async function buildCode() {
  const apart = new Map();
  const split = (format, entries, ...plugins) =>
    bundle(
      entries,
      {
        format,
        dir: `dist/${format}`,
        // With a hash, an entry's text changes whenever code that it imports does.
        chunkFileNames: 'chunks/[name]-[hash].js',
        codeSplitting: { groups: chunkGroups() },
        // Jest runs no import() in CommonJS.
        dynamicImportInCjs: false,
        esModule: true,
        exports: 'named',
      },
      keepApart(apart),
      ...plugins,
    );
  await Promise.all([
    split('esm', { ...subpaths('esm'), ...programs }),
    split('cjs', subpaths('cjs'), shareGenerator),
    // Temporal runs the workflow in a sandbox without Node, so it shares no file with the rest.
    bundle('src/temporal/workflow/index.ts', { format: 'esm', file: 'dist/workflow.js' }),
  ]);
  for (const [file, source] of apart) await bundle(source, { file, format: file.endsWith('.cjs') ? 'cjs' : 'esm' });
}
