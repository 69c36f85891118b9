// A copy rather than a link, so that Toolwright loads the same openai client as its peers.
import { cpSync, rmSync } from 'node:fs';

const target = 'bench/node_modules/toolwright';
rmSync(target, { recursive: true, force: true });
for (const path of ['package.json', 'dist']) cpSync(path, `${target}/${path}`, { recursive: true });
