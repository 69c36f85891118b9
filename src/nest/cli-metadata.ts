import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { besideEntry } from '../core/beside-entry.js';

const PLUGIN = 'toolwright/plugin';

/** The token of a provider that is ready once those schemas are registered. */
export const CLI_METADATA = 'ToolwrightCliMetadata';

type Metadata = () => Promise<Record<string, { schemas?: { register(): Promise<void> } } | undefined>>;

/** Under its SWC builder, the Nest CLI leaves the plugin's schemas in a metadata.js beside the entry file. */
export async function registerCliMetadata(): Promise<void> {
  const path = besideEntry('metadata.js');
  if (!path || !readFileSync(path, 'utf8').includes(`"${PLUGIN}"`)) return;
  const { default: metadata } = createRequire(path)(path) as { default: Metadata };
  await (await metadata())[PLUGIN]?.schemas?.register();
}
