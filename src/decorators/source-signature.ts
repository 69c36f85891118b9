import { existsSync } from 'node:fs';
import { ToolwrightError } from '../core/errors.js';
import type { Constructor } from '../core/json.js';
import type { StoredSignature } from '../schema/stored-signature.js';
import { ownDeclarations } from './declarations.js';
import { type Candidate, identify } from './identify-class.js';
import { cachedReport } from './source-cache.js';
import { withConstructors } from './source-classes.js';
import { type Frame, type Site, type Sites, sourceFrames } from './stack-frames.js';

/** Bounds the memory of a program that never reads its source. A site that is dropped costs one more run at most. */
const MAX_NOTED = 10_000;
const noted: Site[] = [];
const askedFor = new Set<string>();
const searchedFrom = new Set<string>();
/** By `Class.method`, and then by the class's place. */
const known = new Map<string, Map<string, Candidate>>();

/** Remembers where a tool was declared, so that one run of the compiler serves every toolset loaded by then. */
export function noteToolSite(site: Site): void {
  if (noted.length < MAX_NOTED) noted.push(site);
}

/** The signature of a method, read from the source that is running; nothing when compiled code is. */
export function sourceSignature(toolset: Constructor, method: string, sites: Sites): StoredSignature | undefined {
  const declared = sourceFrames(sites.declared);
  const extracted = sourceFrames(sites.extracted);
  // A subclass with no decorator of its own left no trace of where it is. Its user's imports usually lead there.
  const leads = ownDeclarations(toolset.prototype as object) ? [] : extracted;
  const frames = [...declared, ...leads];
  if (unread(frames).length > 0) learn(unread([...frames, ...noted.splice(0).flatMap(sourceFrames)]), false);

  const find = () => identify(namesakes(toolset.name, method), toolset, method, sites);
  let found = find();
  const anchor = (extracted[0] ?? declared[0])?.file;
  if (found.length === 0 && anchor !== undefined && !searchedFrom.has(anchor)) {
    learn([anchor], true);
    searchedFrom.add(anchor);
    found = find();
  }

  const [first, ...others] = found;
  if (others.some(({ signature }) => JSON.stringify(signature) !== JSON.stringify(first?.signature))) {
    const places = found.map((candidate) => candidate.toolset.place).join(', ');
    const message = `${toolset.name}.${method}: several classes of this name could be the one (${places}). Rename one.`;
    throw new ToolwrightError('ambiguous_toolset', message);
  }
  return first && withConstructors(first.signature, first.classes, toolset, method, first.toolset.scope.file);
}

function unread(frames: Frame[]): string[] {
  return [...new Set(frames.map(({ file }) => file))].filter((file) => !askedFor.has(file));
}

function learn(files: string[], wholeProject: boolean): void {
  const present = files.filter((file) => existsSync(file)).sort();
  const { toolsets = [], classes = [] } = present.length > 0 ? cachedReport({ files: present, wholeProject }) : {};
  for (const file of files) askedFor.add(file);
  for (const toolset of toolsets) {
    for (const [method, tool] of Object.entries(toolset.tools)) {
      const key = `${toolset.name}.${method}`;
      const byPlace = known.get(key) ?? new Map<string, Candidate>();
      const before = byPlace.get(toolset.place);
      // A report on the class's own file knows the most about it, though not of every list that names the method.
      const fuller = !before || files.includes(toolset.scope.file) ? { toolset, classes, ...tool } : before;
      const decorators = [...(before?.decorators ?? []), ...tool.decorators];
      known.set(key, byPlace.set(toolset.place, { ...fuller, decorators }));
    }
  }
}

function namesakes(name: string, method: string): Candidate[] {
  // Compilers make up a name for an anonymous class.
  const written = /^_?(class|default)?_?\d*$/.test(name) ? '' : name;
  return [...(known.get(`${written}.${method}`)?.values() ?? [])];
}
