import { existsSync, readFileSync } from 'node:fs';
import { addPlugin } from './add-plugin.js';
import type { Change } from './change.js';

/** By the plugin's name for it, the command of each build. A framework comes before the bundlers that it uses. */
const COMMANDS = {
  next: /\bnext\b/,
  vite: /\bvite\b/,
  rspack: /\brspack\b/,
  webpack: /\bwebpack\b/,
  rolldown: /\brolldown\b/,
  rollup: /\brollup\b/,
};
const EXTENSIONS = ['ts', 'mts', 'js', 'mjs', 'cts', 'cjs'];

/** How a bundled project gets the plugin. */
export interface BundlerPlan {
  change: Change;
  /** What is left for the user, where the file could not be edited safely. */
  step?: string;
}

const configOf = (build: string) => EXTENSIONS.map((it) => `${build}.config.${it}`).find((file) => existsSync(file));

/** Nothing for a project that no plugin serves. */
export function planBundler(script = ''): BundlerPlan | undefined {
  const builds = Object.entries(COMMANDS);
  const isCompiled = /\b(tsc|swc)\b/.test(script);
  const [build] =
    builds.find(([, command]) => command.test(script)) ?? builds.find(([it]) => !isCompiled && configOf(it)) ?? [];
  if (!build) return planEsbuild(script);

  const file = configOf(build);
  if (!file && build === 'next') {
    const text = "import toolwright from 'toolwright/plugin';\n\nexport default toolwright.next();\n";
    return { change: { file: 'next.config.mjs', action: 'created', detail: 'the plugin is on', text } };
  }
  return file
    ? planConfig(file, build)
    : { change: kept('package.json'), step: stepFor(`your ${build} configuration`, build) };
}

/** esbuild takes plugins only from a script, which may have any form. */
function planEsbuild(script: string): BundlerPlan | undefined {
  const file = /\b(?:node|tsx) +(\S+\.[cm]?[jt]s)\b/.exec(script)?.[1];
  const text = file && existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (!file || !/['"]esbuild['"]/.test(text)) return undefined;
  return hasPlugin(text)
    ? { change: kept(file, 'it already has the plugin') }
    : { change: kept(file), step: stepFor(file, 'esbuild') };
}

function planConfig(file: string, build: string): BundlerPlan {
  const before = readFileSync(file, 'utf8');
  if (hasPlugin(before)) return { change: kept(file, 'it already has the plugin') };
  const text = addPlugin(file, before, build);
  if (text === undefined) return { change: kept(file), step: stepFor(file, build) };
  return { change: { file, action: 'updated', detail: 'the plugin is on', text } };
}

const hasPlugin = (text: string) => text.includes('toolwright/plugin');
const kept = (file: string, detail = 'the plugin has to be added by hand'): Change => ({
  file,
  action: 'kept',
  detail,
});

function stepFor(place: string, build: string): string {
  const line = build === 'next' ? 'export default toolwright.next(config)' : `plugins: [toolwright.${build}()]`;
  return `In ${place}, import toolwright from 'toolwright/plugin' and add: ${line}`;
}
