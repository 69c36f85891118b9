import { type PluginOptions, transform } from './transform.js';

/** The part of webpack's loader context that Turbopack has too. */
interface LoaderContext {
  resourcePath: string;
  getOptions(): PluginOptions;
  addDependency(path: string): void;
  addMissingDependency(path: string): void;
  async(): (error: Error | null, code?: string, map?: object) => void;
}

/** The plugin as a loader, for Turbopack and for webpack inside Next.js. It must run before TypeScript is compiled. */
export default function toolwrightLoader(this: LoaderContext, text: string, map?: object): void {
  const done = this.async();
  const watch = {
    file: (path: string) => this.addDependency(path),
    missing: (path: string) => this.addMissingDependency(path),
  };
  transform(this.resourcePath, text, { tsconfig: this.getOptions().tsconfig, requires: true }, watch).then(
    (result) => done(null, result?.code ?? text, result ? (JSON.parse(result.map.toString()) as object) : map),
    done,
  );
}
