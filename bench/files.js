// FileTools through the call pipeline, beside grep, on trees and files of usual and ten times usual size.
//
//   npm run build && node bench/files.js
import { spawnSync } from 'node:child_process';
import { folders, measure } from './fixtures/folders.js';

function grep(root) {
  const { stderr } = spawnSync('bash', ['-c', 'TIMEFORMAT="%U %S"; time grep -rinc needle "$0"', root], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const [user, system] = stderr.split(' ').map(Number);
  return Math.round((user + system) * 1000);
}

const report = {};
for (const { root, name, end } of folders()) {
  const calls = {
    ...(end
      ? {
          'read the start': ['read_file', { path: 'big.txt' }],
          'read the end': ['read_file', { path: 'big.txt', ...end }],
        }
      : { 'list the first page': ['list_files', {}], 'list by glob': ['list_files', { glob: 'page-4999.*' }] }),
    'search, text': ['search_files', { query: 'needle' }],
    'search, regex': ['search_files', { query: 'ne+dle\\b', regex: true }],
  };
  for (const [label, call] of Object.entries(calls)) {
    const { later, mb } = measure('files', 'FileTools', root, ...call);
    (report[label] ??= {})[name] = `${later} (${mb})`;
  }
  (report['grep -rinc'] ??= {})[name] = grep(root);
}
console.log('CPU milliseconds (MB of memory added)');
console.table(report);
