import { relative, resolve } from 'node:path';
import { builtFile } from '../core/built-file.js';
import { SOURCE_FILE, TELLTALE } from '../core/may-need-schemas.js';
import { folderOf, manifestIn, untracedPackages } from './packages.js';
import type { PluginOptions } from './transform.js';

interface WebpackConfig {
  module: { rules: unknown[] };
  ignoreWarnings?: unknown[];
}

/** The settings that the wrapper adds to. */
interface NextConfig {
  turbopack?: { rules?: Record<string, unknown> };
  webpack?: ((config: WebpackConfig, context: unknown) => WebpackConfig) | null;
  outputFileTracingIncludes?: Record<string, string[]>;
}

type MakeConfig = (...parameters: unknown[]) => object | Promise<object>;

const GLOB = '*.{ts,tsx,mts,cts}';

/** An optional peer need not be installed, and says so itself if it is ever used. */
const ABSENT_PEER = { module: /node_modules[\\/]toolwright[\\/]/, message: /Can't resolve/ };

/** Wraps a Next.js configuration, or a function that gives one. It serves both Turbopack and webpack. */
export function next<Config extends object = object>(
  config: Config = {} as Config,
  options: PluginOptions = {},
): Config {
  const given: unknown = config;
  const later = async (...parameters: unknown[]) => next(await (given as MakeConfig)(...parameters), options);
  if (typeof given === 'function') return later as Config;
  if (config instanceof Promise) return config.then((it: object) => next(it, options)) as Config;

  const { turbopack, webpack } = config as NextConfig;
  const use = {
    loader: builtFile('cjs/plugin/loader.js'),
    options: options.tsconfig ? { tsconfig: resolve(options.tsconfig) } : {},
  };
  // Next.js 15 has no conditions, so there the loader is asked about every file.
  const condition = { all: [{ not: 'foreign' }, { content: TELLTALE }] };
  const rule = { loaders: [use], ...(majorVersion() >= 16 && { condition }) };
  const ownRules = turbopack?.rules?.[GLOB];
  const added: NextConfig = {
    turbopack: { ...turbopack, rules: { ...turbopack?.rules, [GLOB]: ownRules ? [...[ownRules].flat(), rule] : rule } },
    webpack(built, context) {
      built.module.rules.push({ test: SOURCE_FILE, exclude: /[\\/]node_modules[\\/]/, enforce: 'pre', use });
      built.ignoreWarnings = [...(built.ignoreWarnings ?? []), ABSENT_PEER];
      return webpack ? webpack(built, context) : built;
    },
    outputFileTracingIncludes: withUntraced((config as NextConfig).outputFileTracingIncludes),
  };
  return { ...config, ...added };
}

function majorVersion(): number {
  const folder = folderOf('next', '.') ?? folderOf('next');
  return folder ? parseInt(manifestIn(folder).version, 10) : Infinity;
}

/** A standalone build copies only what it sees imported. */
function withUntraced(includes: Record<string, string[]> = {}): Record<string, string[]> {
  const globs = untracedPackages().map((folder) => `${relative('.', folder).replaceAll('\\', '/')}/**/*`);
  return globs.length > 0 ? { ...includes, '/**': [...(includes['/**'] ?? []), ...globs] } : includes;
}
