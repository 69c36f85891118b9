import type { Workspace } from './workspace.js';

const MOST_PATHS = 40;
/** A list that followed every write would change the prompt, and lose its cache. */
const FRESH_MS = 5 * 60_000;
/** A file's path without spaces, in which there is no room for a sentence. */
const PLAIN_PATH = /^[\p{L}\w@./-]{0,59}[\p{L}\w]$/u;

/** A cut in this listing is no cut in the result of a call that happens to be running. */
const FOR_NO_CALL = new AbortController().signal;

/** Names a folder's shallowest files, so that a model knows that they are within reach. */
export function outliner(files: Workspace): () => Promise<string> {
  let known: { text: Promise<string>; until: number } | undefined;
  async function read(): Promise<string> {
    // The tools say what is wrong with the folder, if they are called.
    const listing = await files.list({}, FOR_NO_CALL).catch(() => '');
    const lines = listing.split('\n').filter((line) => !line.endsWith('/'));
    const paths = lines.filter((line) => PLAIN_PATH.test(line)).slice(0, MOST_PATHS);
    return paths.length > 0
      ? `You can read these files${paths.length < lines.length ? ', and others' : ''}: ${paths.join(', ')}`
      : '';
  }
  return () => {
    if (!known || known.until < Date.now()) known = { text: read(), until: Date.now() + FRESH_MS };
    return known.text;
  };
}
