// DocumentTools through the call pipeline, on trees and files of usual and ten times usual size.
//
//   npm run build && node bench/documents.js
import { folders, measure } from './fixtures/folders.js';

const report = {};
for (const { root, name } of folders()) {
  report[name] = measure('documents', 'DocumentTools', root, 'search_documents', { query: 'needle cefo dihaki' });
}
console.log('CPU milliseconds of the first and a later search, and MB of memory added');
console.table(report);
