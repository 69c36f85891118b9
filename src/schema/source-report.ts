import type { SdkCall } from './sdk-method.js';
import type { ToolDigests } from './source-notes.js';
import type { StoredSignature } from './stored-signature.js';

/** What a running program asks of the generator's process. */
export interface SourceRequest {
  files: string[];
  /** Also read the project's files that `files` do not import. */
  wholeProject: boolean;
  /** Describe the calls of `toolsFrom`, in place of the toolsets. */
  sdks?: true;
}

/** What the generator's process answers. Each `instanceOf` in it is a marker that indexes `classes`. */
export interface SourceReport {
  toolsets: SourceToolset[];
  classes: SourceClass[];
  sdkCalls?: SdkCall[];
  /** Every file that the answer depends on. */
  inputs: string[];
  /** Some import was not found, so the answer may change though no input does. */
  incomplete: boolean;
}

/** A range of lines, from 1. */
export interface Span {
  file: string;
  from: number;
  to: number;
}

export interface SourceToolset {
  /** Empty for an anonymous class. */
  name: string;
  /** Its file, line and column. */
  place: string;
  /** The name of the class it extends. */
  parent?: string;
  /** The block that the class is declared in. */
  scope: Span;
  /** The names of its own methods and accessors, tools or not. */
  members: string[];
  tools: Record<string, SourceTool>;
}

export interface SourceTool {
  signature: StoredSignature;
  /** The decorators on the method and on those it overrides. */
  decorators: SourceDecorator[];
}

export interface SourceDecorator {
  file: string;
  line: number;
  /** The first and last column, from 1, that a stack frame for its call may have. */
  columns: [number, number];
  /** The string literals in its arguments. */
  strings: string[];
}

/** What tells a parameter's class from the others in a running program. */
export interface SourceClass {
  name: string;
  file: string;
  /** Its own fields that have class-validator decorators. For a package's class, all that may have. */
  validated: string[];
  packaged: boolean;
  /** It has nothing but bare fields, so a plain object can stand in for an instance. */
  plain: boolean;
  /** The name that its file exports it by. */
  exported?: string;
  /** Loading its file again would do nothing but declare things. */
  loadable: boolean;
  /** Its file may do more than declare things, as an entry point does. */
  runsCommands: boolean;
}

/** Asks what a generated module's schemas would be now. */
export interface DigestRequest {
  /** The module alone. */
  files: string[];
  tsconfig: string;
  paths: string[];
}

export interface DigestReport extends Pick<SourceReport, 'inputs' | 'incomplete'> {
  tools: ToolDigests;
}

/** Asks for the JavaScript of some files and of all that they import. `'native'` goes by each file's package.json. */
export interface EmitRequest {
  files: string[];
  emit: 'native' | 'commonjs';
}

export interface EmitReport extends Pick<SourceReport, 'inputs' | 'incomplete'> {
  /** By the source's path. */
  files: Record<string, EmittedFile>;
}

export interface EmittedFile {
  format: 'module' | 'commonjs';
  /** With an inline source map. It imports the project's other files by their real names. */
  code: string;
  exports: string[];
  /** By exported name, the parameters that a class's constructor requires; `null` for an abstract class. */
  constructors: Record<string, string[] | null>;
}
