import { manifest } from './entries.js';

const PEER = `"(?:${Object.keys(manifest.peerDependenciesMeta).join('|')})(?:/[^"]*)?"`;
const IMPORTED = new RegExp(`import\\(${PEER}\\)`, 'g');
/** What `import()` becomes in CommonJS. */
const REQUIRED = new RegExp(`(?<=Promise\\.resolve\\(\\)\\.then\\(\\(\\) => .{0,60})require\\(${PEER}\\)`, 'g');

const inTry = (load) => `() => { try { return ${load}; } catch (error) { throw error; } }`;

/** A user's bundler passes over a package that is not installed only where it is loaded directly inside a `try`. */
export const tolerateMissingPeers = {
  name: 'tolerate-missing-peers',
  renderChunk: (code) =>
    code
      .replace(IMPORTED, (load) => `(async ${inTry(`await ${load}`)})()`)
      .replace(REQUIRED, (load) => `(${inTry(load)})()`),
};
