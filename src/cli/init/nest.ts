import { existsSync, readFileSync } from 'node:fs';
import type { Change } from './change.js';
import { JsonFile } from './json-file.js';

const PLUGIN = 'toolwright/plugin';
const CONFIG = 'nest-cli.json';

interface CompilerOptions {
  builder?: string | { type?: string; options?: { configPath?: string } };
  plugins?: (string | { name?: string })[];
  typeCheck?: boolean;
}

interface NestConfig {
  compilerOptions?: CompilerOptions;
  projects?: Record<string, { compilerOptions?: CompilerOptions }>;
}

const builderOf = ({ builder }: CompilerOptions) => (typeof builder === 'object' ? builder.type : builder);

/** What makes the Nest CLI in the current directory build with schemas; nothing if it has no configuration there. */
export function planNest(): Change[] | undefined {
  if (!existsSync(CONFIG)) return undefined;
  const json = new JsonFile(CONFIG);
  const before = json.text;
  const { compilerOptions: shared = {}, projects = {} } = json.content as NestConfig;
  const places = [
    { path: ['compilerOptions'], own: shared },
    ...Object.entries(projects).map(([name, { compilerOptions: own = {} }]) => ({
      path: ['projects', name, 'compilerOptions'],
      own,
    })),
  ];

  const rspackFiles = new Set<string>();
  for (const { path, own } of places) {
    // A project's option replaces the shared one.
    const options = { ...shared, ...own };
    if (builderOf(options) === 'rspack') {
      rspackFiles.add(
        (typeof options.builder === 'object' && options.builder.options?.configPath) || 'rspack.config.js',
      );
      continue;
    }
    const { plugins = [] } = options;
    const isInherited = own !== shared && !own.plugins && builderOf(shared) !== 'rspack';
    if (!isInherited && !plugins.some((it) => (typeof it === 'string' ? it : it.name) === PLUGIN))
      json.set([...path, 'plugins'], [...plugins, PLUGIN]);
    const choosesSwc = builderOf(options) === 'swc' && (own.builder !== undefined || own.typeCheck === false);
    if (choosesSwc && !options.typeCheck) json.set([...path, 'typeCheck'], true);
  }
  const config: Change =
    json.text === before
      ? { file: CONFIG, action: 'kept', detail: 'it needs nothing more' }
      : { file: CONFIG, action: 'updated', detail: `it builds with ${PLUGIN}`, text: json.text };
  return [config, ...[...rspackFiles].map(planRspack)];
}

/** The CLI runs none of its own plugins under Rspack. */
function planRspack(file: string): Change {
  if (existsSync(file)) {
    const isSet = readFileSync(file, 'utf8').includes(PLUGIN);
    return { file, action: 'kept', detail: isSet ? 'it has the plugin' : `add rspack() from ${PLUGIN} to its plugins` };
  }
  const isModule = (new JsonFile('package.json').content as { type?: string }).type === 'module';
  const [imports, exports] = isModule
    ? [`import { rspack } from '${PLUGIN}';`, 'export default']
    : [`const { rspack } = require('${PLUGIN}');`, 'module.exports ='];
  const text = `${imports}\n\n${exports} (options) => ({ ...options, plugins: [...options.plugins, rspack()] });\n`;
  return { file, action: 'created', detail: `it builds with ${PLUGIN}`, text };
}
