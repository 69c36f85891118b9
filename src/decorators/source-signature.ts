import { existsSync } from 'node:fs';
import { ToolwrightError } from '../core/errors.js';
import type { Constructor } from '../core/json.js';
import type { SourceReport, SourceToolset, Span } from '../schema/source-report.js';
import type { StoredSignature } from '../schema/stored-signature.js';
import { cachedReport } from './source-cache.js';
import { withConstructors } from './source-classes.js';
import { type Frame, type Site, sourceFrames } from './stack-frames.js';

export interface Sites {
  /** The nearest `@tool` on the method. */
  declared: Site;
  /** The call to `extractTools`. */
  extracted: Site;
}

interface Candidate {
  toolset: SourceToolset;
  report: SourceReport;
}

/** Only a bound on memory, for programs that never read their source: a site that is dropped costs one more run. */
const MAX_NOTED = 10_000;
const noted: Site[] = [];
const askedFor = new Set<string>();
const searchedProjectOf = new Set<string>();
/** By class name, then by place, so that a later report on a class replaces an earlier one. */
const known = new Map<string, Map<string, Candidate>>();

/** Remembers where a tool was declared, so that one run of the compiler serves every toolset loaded by then. */
export function noteToolSite(site: Site): void {
  if (noted.length < MAX_NOTED) noted.push(site);
}

/** The signature of a method, read from the source that is running; nothing when compiled code is. */
export function sourceSignature(toolset: Constructor, method: string, sites: Sites): StoredSignature | undefined {
  const declared = sourceFrames(sites.declared);
  const extracted = sourceFrames(sites.extracted);
  const find = () => locate(toolset, method, declared, extracted);

  const unread = (frames: Frame[]) =>
    [...new Set(frames.map(({ file }) => file))].filter((file) => !askedFor.has(file));
  if (unread(declared).length > 0) learn(unread([...declared, ...noted.splice(0).flatMap(sourceFrames)]), false);
  let found = find();
  // A subclass with no decorator of its own left no trace of where it is. Its user's imports usually lead there.
  if (!found?.certain && unread(extracted).length > 0) {
    learn(unread(extracted), false);
    found = find();
  }
  const anchor = (extracted[0] ?? declared[0])?.file;
  if (!found && anchor !== undefined && !searchedProjectOf.has(anchor)) {
    searchedProjectOf.add(anchor);
    learn([anchor], true);
    found = find();
  }
  if (!found) return undefined;

  const [first, ...others] = found.candidates.map(({ toolset: { methods }, report }) => ({
    signature: methods[method],
    report,
  }));
  if (others.some(({ signature }) => JSON.stringify(signature) !== JSON.stringify(first?.signature))) {
    const places = found.candidates.map(
      ({ toolset: { lineage } }) => `${lineage[0]?.file ?? ''}:${lineage[0]?.from ?? 0}`,
    );
    throw new ToolwrightError(
      'ambiguous_toolset',
      `${toolset.name}.${method}: several classes of this name could be the one (${places.join(', ')}). Rename one.`,
    );
  }
  return first?.signature && withConstructors(first.signature, first.report.classes, toolset, method);
}

function learn(files: string[], wholeProject: boolean): void {
  const present = files.filter((file) => existsSync(file)).sort();
  const report = present.length > 0 ? cachedReport({ files: present, wholeProject }) : undefined;
  for (const file of files) askedFor.add(file);
  for (const toolset of report?.toolsets ?? []) {
    const namesakes = known.get(toolset.name) ?? new Map<string, Candidate>();
    const place = JSON.stringify(toolset.lineage[0]);
    const earlier = namesakes.get(place)?.toolset.methods ?? {};
    if (report && Object.keys(toolset.methods).length >= Object.keys(earlier).length)
      namesakes.set(place, { toolset, report });
    known.set(toolset.name, namesakes);
  }
}

/** Finds a constructor's declaration. It is `certain` when the class holds the very decorator that was run. */
function locate(toolset: Constructor, method: string, declared: Frame[], extracted: Frame[]) {
  const holds = (span: Span | undefined, { file, line }: Frame) =>
    span?.file === file && span.from <= line && line <= span.to;
  const isOwn = Object.hasOwn(toolset.prototype as object, method);
  const named = (name: string) =>
    [...(known.get(name)?.values() ?? [])].filter(({ toolset: { methods, lineage } }) => {
      if (!Object.hasOwn(methods, method)) return false;
      // A tool that was not declared in source comes from a package.
      return methods[method]?.completes ?? declared.some(({ file }) => lineage.some((span) => span.file === file));
    });
  // Compilers make up a name for an anonymous class.
  let candidates = /^_?(class|default)?_?\d*$/.test(toolset.name) ? named('') : named(toolset.name);
  const prefer = (test: (toolset: SourceToolset) => boolean) => {
    const passing = candidates.filter(({ toolset: candidate }) => test(candidate));
    if (passing.length > 0) candidates = passing;
  };

  prefer(({ lineage }) => declared.some((frame) => lineage.some((span) => holds(span, frame))));
  prefer(({ own }) => own.includes(method) === isOwn);
  const isBase = Object.getPrototypeOf(toolset) === Function.prototype;
  const parentName = (Object.getPrototypeOf(toolset) as Constructor).name;
  prefer(({ lineage }) => (isBase ? lineage.length === 1 : lineage[1]?.name === parentName));
  for (const frame of extracted) prefer(({ scope }) => holds(scope, frame));
  if (extracted.some((frame) => candidates.every(({ toolset: { scope } }) => holds(scope, frame)))) {
    const innermost = Math.max(...candidates.map(({ toolset: { scope } }) => scope.from));
    prefer(({ scope }) => scope.from === innermost);
  }
  if (candidates.length === 0) return undefined;
  const certain = candidates.every(({ toolset: { lineage } }) => declared.some((frame) => holds(lineage[0], frame)));
  return { candidates, certain };
}
