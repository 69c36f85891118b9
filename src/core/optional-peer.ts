import { ToolwrightError, messageOf } from './errors.js';

/** Loads an optional peer dependency, and names the install command when it is absent. */
export async function importPeer<T>(name: string, neededBy: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (cause) {
    const missing = /Cannot find (module|package)/.test(messageOf(cause)) && messageOf(cause).includes(`'${name}`);
    if (!missing) throw cause;
    throw new ToolwrightError('missing_peer', `${neededBy} needs ${name}. Run: npm install ${name}`, { cause });
  }
}
