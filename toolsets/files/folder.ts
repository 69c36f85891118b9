import { type Dirent, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { invalidOptions } from '../limits.js';
import { nearest } from '../../src/core/nearest.js';
import { explained, refuse, systemCode } from './errors.js';
import { pathTest } from './globs.js';
import { namesFrom, readingsOf, secretTest } from './hidden.js';
import { plainName, spelledOut } from './lookalikes.js';
import type { FolderOptions } from './options.js';

const MAX_PATH_LENGTH = 1024;

/** A place that the model may see. */
export interface Entry {
  /** From the root, with `/`, as the model is shown it. The root's is empty. */
  path: string;
  /** Absolute, and free of links. Never for the model. */
  real: string;
  kind: 'file' | 'folder' | 'special' | 'missing';
}

const kindOf = (stats: Pick<Dirent, 'isFile' | 'isDirectory'>): Entry['kind'] =>
  stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'special';

const childPath = (parent: string, name: string) => (parent ? `${parent}/${name}` : name);

/** One answer for outside, hidden and dangling, so that it does not tell what exists there. */
const notAllowed = () =>
  refuse(
    'not_allowed',
    'That path is outside the root folder, or hidden. Give a relative path, as list_files shows it.',
  );

/** The boundary: every path that is read or written has come from here. */
export class Folder {
  readonly isSkipped: (path: string) => boolean;
  readonly #given: string;
  readonly #root: string;
  readonly #isHidden: (path: string) => boolean;

  constructor(owner: string, { root, hide = [], show = [], skip = ['node_modules'] }: FolderOptions) {
    this.#given = resolve(root);
    try {
      this.#root = realpathSync.native(root);
    } catch (error) {
      throw invalidOptions(
        owner,
        `the root ${this.#given} cannot be opened (${systemCode(error) ?? ''}). Create it, or correct the path`,
      );
    }
    if (!statSync(this.#root).isDirectory()) throw invalidOptions(owner, `the root ${this.#given} must be a folder`);
    const placeTest = (globs: string[]) => pathTest(globs.flatMap((glob) => readingsOf(glob, root, owner)));
    const [secret, hidden, shown] = [secretTest(), placeTest(hide), pathTest(show)];
    this.#isHidden = (path) => (secret(path) || hidden(path)) && !shown(path);
    this.isSkipped = placeTest(skip);
  }

  /** Finds something that exists, or says what was probably meant. */
  find(path: string): Entry {
    const { found, missing } = this.#descend(path);
    if (missing[0] === undefined) return found;
    const names = found.kind === 'folder' ? this.children(found).map((child) => child.name) : [];
    const guess = nearest(missing[0], names);
    const hint = guess === undefined ? '' : ` Did you mean ${childPath(found.path, guess)}?`;
    throw refuse(
      'not_found',
      `No such file or folder: ${childPath(found.path, missing.join('/'))}.${hint} Check with list_files.`,
    );
  }

  /** Finds the place for something that need not exist yet. */
  place(path: string): Entry {
    const { found, missing } = this.#descend(path, true);
    if (missing.length === 0) return found;
    if (found.kind !== 'folder') throw refuse('wrong_kind', `${found.path} is not a folder. Choose another path.`);
    return { path: childPath(found.path, missing.join('/')), real: join(found.real, ...missing), kind: 'missing' };
  }

  /** The visible files and folders in a folder, by name. */
  children(parent: Entry): (Entry & { name: string; linked: boolean })[] {
    const realPath = namesFrom(this.#root, parent.real)?.join('/') ?? '';
    const base = join(parent.real, sep);
    const children = [];
    for (const dirent of this.#read(parent)) {
      const { name } = dirent;
      const path = childPath(parent.path, name);
      if (this.#isHidden(path) || (realPath !== parent.path && this.#isHidden(childPath(realPath, name)))) continue;
      const linked = dirent.isSymbolicLink();
      const target = linked ? this.#follow(base + name) : { real: base + name, kind: kindOf(dirent) };
      if (target && target.kind !== 'special') children.push({ path, name, linked, ...target });
    }
    return children.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  #read(folder: Entry): Dirent[] {
    try {
      return readdirSync(folder.real, { withFileTypes: true });
    } catch (error) {
      throw explained(error, folder.path);
    }
  }

  /** Goes down one name at a time, so that no link is followed out of the root, even to come back. */
  #descend(path: string, toReplace = false): { found: Entry; missing: string[] } {
    if (path.length > MAX_PATH_LENGTH || path.includes('\0')) {
      throw refuse(
        'invalid_path',
        `A path has at most ${MAX_PATH_LENGTH} characters, and no NUL. Check with list_files.`,
      );
    }
    const names =
      namesFrom(this.#root, resolve(this.#root, path)) ?? (isAbsolute(path) ? namesFrom(this.#given, path) : undefined);
    if (!names || this.#hides(names)) throw notAllowed();

    let found: Entry = { path: '', real: this.#root, kind: 'folder' };
    for (const [index, wanted] of names.entries()) {
      const mustBeExact = toReplace && index === names.length - 1;
      const name =
        found.kind === 'folder'
          ? (this.#storedName(found, wanted) ?? this.#lookalike(found, wanted, mustBeExact))
          : undefined;
      if (name === undefined) {
        const missing = names.slice(index);
        if (this.#hides(namesFrom(this.#root, join(found.real, ...missing)) ?? [])) throw notAllowed();
        return { found, missing };
      }
      const target = this.#follow(join(found.real, name));
      if (!target || this.#hides(namesFrom(this.#root, join(found.real, name)) ?? [])) throw notAllowed();
      found = { path: childPath(found.path, name), ...target };
    }
    return { found, missing: [] };
  }

  /** `é` may be stored as one character or two, and a model cannot see which. */
  #storedName(parent: Entry, name: string): string | undefined {
    try {
      if (lstatSync(join(parent.real, name), { throwIfNoEntry: false })) return name;
    } catch (error) {
      throw explained(error, childPath(parent.path, name));
    }
    const composed = name.normalize();
    return this.#read(parent).find((dirent) => dirent.name.normalize() === composed)?.name;
  }

  /** The one visible name that differs only in its kind of quotes, dashes or spaces. A file is not replaced on a guess. */
  #lookalike(parent: Entry, name: string, mustBeExact: boolean): string | undefined {
    const plain = plainName(name);
    const fits = this.children(parent).filter((child) => plainName(child.name) === plain);
    if (fits.length <= (mustBeExact ? 0 : 1)) return fits[0]?.name;
    const choices = fits.slice(0, 5).map((child) => spelledOut(child.path));
    throw refuse(
      'invalid_path',
      `That name only looks like ${choices.join(' and ')}. Give the exact name, or another.`,
    );
  }

  /** Where a path really leads, if the model may go there. */
  #follow(path: string): Omit<Entry, 'path'> | undefined {
    try {
      const real = realpathSync.native(path);
      const names = namesFrom(this.#root, real);
      return names && !this.#hides(names) ? { real, kind: kindOf(statSync(real)) } : undefined;
    } catch {
      return undefined;
    }
  }

  #hides(names: string[]): boolean {
    let path = '';
    return names.some((name) => this.#isHidden((path = childPath(path, name))));
  }
}
