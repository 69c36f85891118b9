import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

const PLUGIN = 'toolwright/plugin';

/** The token of a provider that is ready once those schemas are registered. */
export const CLI_METADATA = 'ToolwrightCliMetadata';

type Metadata = () => Promise<Record<string, { schemas?: { register(): Promise<void> } } | undefined>>;

/** Under its SWC builder, the Nest CLI leaves the plugin's schemas in a metadata.js beside the entry file. */
export async function registerCliMetadata(): Promise<void> {
  const path = findMetadata(dirname(resolve(process.argv[1] ?? '.')));
  if (!path || !readFileSync(path, 'utf8').includes(`"${PLUGIN}"`)) return;
  const { default: metadata } = createRequire(path)(path) as { default: Metadata };
  await (await metadata())[PLUGIN]?.schemas?.register();
}

function findMetadata(folder: string): string | undefined {
  const path = join(folder, 'metadata.js');
  if (existsSync(path)) return path;
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder
    ? undefined
    : findMetadata(dirname(folder));
}
