import type { ClassMarker, OpenSchema } from '../schema/stored-signature.js';
import type { ts } from './compiler.js';
import type { Written } from './written-type.js';

/** Gives a parameter's class its place in the output; nothing for one that a plain object can stand in for. */
export type MarkClass = (declaration: ts.ClassLikeDeclaration) => ClassMarker | undefined;

/** What the readers of arrays, objects and unions need of the `TypeReader` that calls them. */
export interface Reading {
  readonly checker: ts.TypeChecker;
  readonly markClass?: MarkClass;
  /** `Key: string | undefined` is required. That is how AWS's SDK and Prisma write a field that must be given. */
  readonly needsUnmarked?: boolean;
  attempt(read: () => OpenSchema): OpenSchema;
  read(type: ts.Type, spelling: Written | undefined): OpenSchema;
  refuse(type: ts.Type, remedy: string): never;
}
