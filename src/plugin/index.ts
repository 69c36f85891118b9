import { bundlers } from './bundlers.js';
import { next } from './next.js';
import type { PluginOptions } from './transform.js';

/** A plugin in Rollup's style, which Vite, Rolldown and esbuild also take. */
interface NamedPlugin {
  name: string;
}

/** A plugin in webpack's style. */
interface AppliedPlugin {
  apply(compiler: unknown): void;
}

// The bundlers' own types would make each of them a dependency of every user's type check.
type Make<Plugin> = (options?: PluginOptions) => Plugin;

/** For `plugins` in a Vite or vitest configuration. */
export const vite = bundlers.vite as Make<NamedPlugin>;
/** For `plugins` in a Rollup configuration. */
export const rollup = bundlers.rollup as Make<NamedPlugin>;
/** For `plugins` in a Rolldown configuration. */
export const rolldown = bundlers.rolldown as Make<NamedPlugin>;
/** For `plugins` in esbuild's options, before any other that loads TypeScript. */
export const esbuild = bundlers.esbuild as Make<NamedPlugin & { setup(build: unknown): void }>;
/** For `plugins` in a webpack configuration. */
export const webpack = bundlers.webpack as Make<AppliedPlugin>;
/** For `plugins` in an Rspack configuration. */
export const rspack = bundlers.rspack as Make<AppliedPlugin>;

export { next, type PluginOptions };

/** Build plugins that give each class the schemas of its tools, as in `plugins: [toolwright.vite()]`. */
const toolwright = { vite, rollup, rolldown, esbuild, webpack, rspack, next };
export default toolwright;
