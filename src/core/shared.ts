import 'reflect-metadata';

/**
 * One value for the whole process. An application may load both the ESM and the CommonJS copy of the package, and
 * what protects a call in one must protect it in the other.
 */
export function shared<T extends object>(name: string, create: () => T): T {
  const key = Symbol.for(`toolwright.${name}`);
  if (!Reflect.hasOwnMetadata(key, Reflect)) Reflect.defineMetadata(key, create(), Reflect);
  return Reflect.getOwnMetadata(key, Reflect) as T;
}
