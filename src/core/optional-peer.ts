import { ToolwrightError, messageOf } from './errors.js';

/** As Node, Bun, Deno, workerd and the bundlers put it. */
const NOT_FOUND = /(?:(?:Cannot|Could not) (?:find|resolve)|No such) (?:module |package )?['"]([^'"]+)/;

/** Loads an optional peer dependency, and names the install command when it is absent. */
export async function importPeer<T>(name: string, neededBy: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (cause) {
    if (!NOT_FOUND.exec(messageOf(cause))?.[1]?.startsWith(name)) throw cause;
    throw new ToolwrightError('missing_peer', `${neededBy} needs ${name}. Run: npm install ${name}`, { cause });
  }
}
