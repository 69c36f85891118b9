import { createRequire, register } from 'node:module';
import { resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { compiledFiles } from '../../cli/load/compiled.js';
import { builtFile } from '../../core/built-file.js';

/** Starts to note imports. The result lists the project's files that have been loaded since, in whichever way. */
export function trackFiles(): () => string[] {
  const { port1, port2 } = new MessageChannel();
  register(pathToFileURL(builtFile('esm/cli/inspector-hooks.js')), { data: port2, transferList: [port2] });
  const imported = new Set<string>();
  const { cache } = createRequire(resolve('index.js'));
  const ownBuild = builtFile('.') + sep;
  return () => {
    for (let next; (next = receiveMessageOnPort(port1));) imported.add(next.message as string);
    const files = new Set([...imported, ...compiledFiles.keys(), ...Object.keys(cache)]);
    return [...files].filter((path) => !path.includes(`${sep}node_modules${sep}`) && !path.startsWith(ownBuild));
  };
}
