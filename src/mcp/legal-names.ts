import { createHash } from 'node:crypto';

const MAX_LENGTH = 64;
const HASH_LENGTH = 8;

/** Gemini also wants a letter or an underscore first. */
const spell = (name: string): string => name.replace(/[^\w-]/gu, '_').replace(/^(?![A-Za-z_])/, '_');

function withHash(spelling: string, seed: string): string {
  const hash = createHash('sha256').update(seed).digest('hex').slice(0, HASH_LENGTH);
  return `${spelling.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash}`;
}

/** Names that every provider takes. None ever passes to another tool, since histories and approvals refer to them. */
export class LegalNames {
  readonly #byRemoteName = new Map<string, string>();
  readonly #taken = new Set<string>();
  readonly #prefix: string;

  constructor(prefix = '') {
    this.#prefix = /(^|[_-])$/.test(prefix) ? prefix : `${prefix}_`;
  }

  /** Those that need no change choose first, and the order of the list does not matter. */
  reserve(remoteNames: readonly string[]): void {
    const sorted = remoteNames.toSorted();
    for (const name of [...sorted.filter((name) => spell(name) === name), ...sorted]) this.of(name);
  }

  of(remoteName: string): string {
    let name = this.#byRemoteName.get(remoteName);
    if (name !== undefined) return name;
    const spelling = spell(this.#prefix + remoteName);
    for (name = spelling; name.length > MAX_LENGTH || this.#taken.has(name);)
      name = withHash(spelling, `${name} ${remoteName}`);
    this.#taken.add(name);
    this.#byRemoteName.set(remoteName, name);
    return name;
  }
}
