import type { Constructor } from '../core/json.js';
import type { SourceClass, SourceDecorator, SourceTool, SourceToolset } from '../schema/source-report.js';
import { toolMethodsOf } from './declarations.js';
import { type Frame, type Sites, sourceFrames } from './stack-frames.js';
import { describeChange } from './staleness.js';

/** A class in the source that has the right name and the right tool. */
export interface Candidate extends SourceTool {
  toolset: SourceToolset;
  classes: SourceClass[];
}

/**
 * Narrows namesakes down to those that may be the declaration of a constructor, by the surest evidence first.
 * A frame's line comes late, since SWC leaves decorators out of its source maps.
 */
export function identify(namesakes: Candidate[], toolset: Constructor, method: string, sites: Sites): Candidate[] {
  const declared = sourceFrames(sites.declared);
  // A tool that was not declared in source comes from a package.
  let left = namesakes.filter(
    ({ signature, decorators }) =>
      signature.completes ?? decorators.some(({ file }) => declared.some((frame) => frame.file === file)),
  );
  if (left.length < 2) return left;
  const prefer = (test: (candidate: Candidate) => boolean) => {
    const passing = left.filter(test);
    if (passing.length > 0) left = passing;
  };

  const prototype = toolset.prototype as object;
  const parent = Object.getPrototypeOf(toolset) as Constructor;
  const members = Object.getOwnPropertyNames(prototype).filter((name) => name !== 'constructor');
  const description = toolMethodsOf(prototype).find((tool) => tool.method === method)?.options.description ?? '';
  prefer((it) => [...new Set(it.toolset.members)].sort().join() === members.sort().join());
  prefer((it) => (it.toolset.parent ?? '') === parent.name);
  prefer(({ signature }) => !describeChange(toolset, method, signature, true, sites.declared.method));
  prefer(({ decorators }) => decorators.some(({ strings }) => strings.includes(description)));
  prefer(({ decorators }) => decorators.some((decorator) => declared.some((frame) => isCallOf(decorator, frame))));

  // What is left to go by is which of them can be seen from where the tools are extracted.
  const frames = sourceFrames(sites.extracted);
  const sees = ({ file, line }: Frame, { toolset: { scope } }: Candidate) =>
    scope.file === file && scope.from <= line && line <= scope.to;
  const visible = left.filter((candidate) => frames.some((frame) => sees(frame, candidate)));
  const innermost = visible.filter(({ toolset: { scope } }) =>
    visible.every(
      ({ toolset: { scope: other } }) => other.file === scope.file && other.from <= scope.from && scope.to <= other.to,
    ),
  );
  return innermost.length > 0 ? innermost : left;
}

function isCallOf({ file, line, columns: [first, last] }: SourceDecorator, frame: Frame): boolean {
  return frame.file === file && frame.line === line && first <= frame.column && frame.column <= last;
}
