import { resolve } from 'node:path';
import { mayNeedSchemas } from '../core/may-need-schemas.js';
import type { Watcher } from './transform.js';

interface ModuleGraph {
  getModulesByFile(file: string): Set<object> | undefined;
  invalidateModule(module: object): void;
}

interface DevServer {
  moduleGraph: ModuleGraph;
  watcher: {
    add(path: string): unknown;
    emit(event: 'change', path: string): unknown;
    on(event: 'all', listener: (event: string, path: string) => void): unknown;
  };
}

interface VitestContext {
  experimental_defineCacheKeyGenerator?: (key: (module: { sourceCode: string }) => false | undefined) => void;
  defineCacheKeyGenerator?: VitestContext['experimental_defineCacheKeyGenerator'];
}

/**
 * Keeps Vite's development server and vitest from serving an old schema. When a file that a module imports changes,
 * the server reuses the module's transformed text, so it has to be told that the module itself has changed.
 */
export class ViteCaches {
  private server: DevServer | undefined;
  /** By file, the sources whose schemas were read from it. */
  private readonly readers = new Map<string, Set<string>>();

  readonly hooks = {
    configureServer: (server: DevServer): void => {
      this.server = server;
      server.watcher.on('all', (_event, path) => this.changed(server, resolve(path)));
    },
    // Its cache on disk goes by a module's own text.
    configureVitest: (context: VitestContext): void => {
      const define = context.defineCacheKeyGenerator ?? context.experimental_defineCacheKeyGenerator;
      define?.(({ sourceCode }) => (mayNeedSchemas(sourceCode) ? false : undefined));
    },
  };

  /** Nothing outside the development server. */
  watcherFor(source: string): Watcher | undefined {
    const { server } = this;
    if (!server) return undefined;
    const missing = (path: string) => {
      if (path !== source) this.readers.set(path, (this.readers.get(path) ?? new Set<string>()).add(source));
    };
    const file = (path: string) => {
      if (!this.readers.has(path)) server.watcher.add(path);
      missing(path);
    };
    return { file, missing };
  }

  private changed({ moduleGraph, watcher }: DevServer, path: string): void {
    for (const source of this.readers.get(path) ?? []) {
      const modules = moduleGraph.getModulesByFile(source.replaceAll('\\', '/')) ?? [];
      for (const module of modules) moduleGraph.invalidateModule(module);
      // Hot updates and vitest's reruns start from this event.
      watcher.emit('change', source);
    }
  }
}
