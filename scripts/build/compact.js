import { Visitor, minifySync, parseSync } from 'rolldown/utils';
import { forBundlers } from './optional-peers.js';

const keepNames = { function: true, class: true };

/** Where each statement, variable and class member at the top level starts. */
function startsIn(node) {
  const { body } = node.init ?? node;
  const inner = node.declarations ?? (body?.type === 'ClassBody' ? body.body : undefined);
  return [node.start, ...(inner ?? []).slice(node.declarations ? 1 : 0).flatMap(startsIn)];
}

/** Node quotes the whole line that threw above an uncaught error. */
function edgesOfThrows(program) {
  const edges = [];
  new Visitor({ ThrowStatement: ({ start, end }) => edges.push(start, end) }).visit(program);
  return edges;
}

/**
 * Drops white space and shortens variables. Functions and classes keep their names and get a line each, so a
 * stack trace reads as it does from source.
 */
export const compact = {
  name: 'compact',
  generateBundle(_options, files) {
    for (const file of Object.values(files)) {
      const { code, errors } = minifySync(file.fileName, file.code, {
        compress: { target: 'es2023', keepNames, sequences: false, unused: false },
        mangle: { toplevel: true, keepNames },
      });
      if (errors.length > 0) throw new Error(errors[0].message);
      const { program } = parseSync(file.fileName, code);
      const starts = [...new Set([0, ...program.body.flatMap(startsIn), ...edgesOfThrows(program)])].sort(
        (a, b) => a - b,
      );
      file.code = forBundlers(starts.map((start, index) => code.slice(start, starts[index + 1])).join('\n'));
    }
  },
};
