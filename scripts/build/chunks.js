import { resolve } from 'node:path';

/** The root import is these files, so that it starts quickly and a bundler can still leave out a whole layer. */
const LAYERS = {
  tools: ['src/decorators/extract-tools.ts', 'src/decorators/toolset.ts', 'src/registry/function-tool.ts'],
  agent: ['src/index.ts'],
};

/** A file of its own for so little would be mostly an empty disk block. */
const SMALL = 3000;

const isCli = (id) => id.startsWith(resolve('src/cli'));

/** Each layer takes all that its sources need and no earlier one has. */
function layersIn(graph) {
  const layerOf = new Map();
  function claim(id, layer) {
    if (layerOf.has(id)) return;
    layerOf.set(id, layer);
    for (const next of graph.getModuleInfo(id)?.importedIds ?? []) claim(next, layer);
  }
  for (const [layer, sources] of Object.entries(LAYERS)) for (const source of sources) claim(resolve(source), layer);
  return layerOf;
}

/** Which modules share a file. The rest are split by which entries use them. */
export function chunkGroups() {
  let layers;
  const layerOf = (id, graph) => (layers ??= layersIn(graph)).get(id);

  /** Whether it is small, and loads nothing but its like and what the root does. */
  function isHelper(id, graph) {
    const { code, isEntry, importedIds = [], dynamicImporters } = graph.getModuleInfo(id) ?? {};
    if (!code || code.length > SMALL || isEntry || dynamicImporters.length > 0) return false;
    return importedIds.every((next) => layerOf(next, graph) || isHelper(next, graph));
  }

  /** Whether it is of the command line, and loads no library that a start of that has not. */
  function isCommand(id, graph) {
    const { isEntry, importedIds = [] } = graph.getModuleInfo(id) ?? {};
    if (!isCli(id) || isEntry) return false;
    const isLight = (next) => layerOf(next, graph) || isHelper(next, graph) || isCommand(next, graph);
    return importedIds.every((next) => /^(node:|picocolors$)/.test(next) || isLight(next));
  }

  return [
    ...Object.keys(LAYERS).map((layer) => ({
      name: (id, graph) => (layerOf(id, graph) === layer && id !== resolve('src/index.ts') ? layer : null),
    })),
    { name: (id, graph) => (isHelper(id, graph) && !isCli(id) ? 'helpers' : null), minShareCount: 2 },
    { name: (id, graph) => (isCommand(id, graph) ? 'commands' : null) },
  ];
}
