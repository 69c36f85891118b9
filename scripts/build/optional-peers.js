import { manifest } from './entries.js';

const PEER = `"(?:${Object.keys(manifest.peerDependenciesMeta).join('|')})(?:/[^"]*)?"`;
const IMPORTED = new RegExp(`import\\(${PEER}\\)`, 'g');
/** Other than at the top of a file, where it stands for an import that the subpath cannot do without. */
const REQUIRED = new RegExp(`(?<!^(?:let|const) \\S+ = )require\\(${PEER}\\)`, 'gm');

const inTry = (load) => `() => { try { return ${load}; } catch (error) { throw error; } }`;

/** A user's bundler passes over a package that is not installed only where it is loaded directly inside a `try`. */
export const tolerateMissingPeers = {
  name: 'tolerate-missing-peers',
  renderChunk: (code) =>
    code
      .replace(IMPORTED, (load) => `(async ${inTry(`await ${load}`)})()`)
      .replace(REQUIRED, (load) => `(${inTry(load)})()`),
};

/** No bundler can take in the first three, with their binaries. The last would be half of a bundle, only to log. */
const LEFT_OUT = ['libsql', 'node-llama-cpp', '@temporalio/worker', 'openai'];

/** Writes each `import()` of minified code so that a user's bundler does the right thing with it. */
export const forBundlers = (code) =>
  code.replace(/\bimport\(`([\w@./-]+)`\)/g, (_call, name) => {
    const specifier = JSON.stringify(name);
    // A call that no bundler works out.
    if (LEFT_OUT.includes(name)) return `import(/* webpackIgnore: true */ /* @vite-ignore */ ${specifier}.trim())`;
    return `import(${specifier})`;
  });

/** A subpath's declarations compile without `skipLibCheck`, even where they mention a peer that is not installed. */
export const tolerateMissingTypes = {
  name: 'tolerate-missing-types',
  generateBundle(_options, files) {
    const line = new RegExp(`^import .*${PEER};$`, 'gm');
    for (const file of Object.values(files)) file.code = file.code.replace(line, '// @ts-ignore\n$&');
  },
};
