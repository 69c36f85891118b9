import { sourceFrames } from './stack-frames.js';

test.each([
  ['at /app/tools.ts:3:4', '/app/tools.ts'],
  ['at Object.<anonymous> (/my app (old)/tools.ts:3:4)', '/my app (old)/tools.ts'],
  ['at /my app (old)/tools.mts:3:4', '/my app (old)/tools.mts'],
  ['at async file:///my%20app/tools.ts?v=1:3:4', '/my app/tools.ts'],
  ['at <static_initializer> (C:\\app\\tools.tsx:3:4)', 'C:\\app\\tools.tsx'],
  ['at run (/app/node_modules/library/tools.ts:3:4)', undefined],
  ['at run (/app/dist/tools.js:3:4)', undefined],
])('%s', (frame, file) => {
  expect(sourceFrames({ stack: `Error\n    ${frame}` })).toEqual(file ? [{ file, line: 3, column: 4 }] : []);
});
