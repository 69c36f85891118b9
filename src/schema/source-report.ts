import type { StoredSignature } from './stored-signature.js';

/** What a running program asks of the generator's process. */
export interface SourceRequest {
  files: string[];
  /** Also read the project's files that `files` do not import. */
  wholeProject: boolean;
}

/** What the generator's process answers. Each `instanceOf` in it is a marker that indexes `classes`. */
export interface SourceReport {
  toolsets: SourceToolset[];
  classes: SourceClass[];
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
  /** The class and then its ancestors. */
  lineage: (Span & { name: string })[];
  /** The block that the class is declared in. */
  scope: Span;
  /** The methods of the class itself, as opposed to inherited ones. */
  own: string[];
  methods: Record<string, StoredSignature>;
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
  /** Its export's name, when loading its file again would do nothing but declare things. */
  loadable?: string;
}
