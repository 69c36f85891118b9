import { minifySync, parseSync } from 'rolldown/utils';
import { forBundlers } from './optional-peers.js';

const keepNames = { function: true, class: true };

/** Where each statement, variable and class member at the top level starts. */
function startsIn(node) {
  const { body } = node.init ?? node;
  const inner = node.declarations ?? (body?.type === 'ClassBody' ? body.body : undefined);
  return [node.start, ...(inner ?? []).slice(node.declarations ? 1 : 0).flatMap(startsIn)];
}

/**
 * Drops white space and shortens variables. Functions and classes keep their names and get a line each, so a
 * stack trace reads as it does from source, and Node quotes no more than one function above an uncaught error.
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
      const starts = [0, ...parseSync(file.fileName, code).program.body.flatMap(startsIn).filter(Boolean)];
      file.code = forBundlers(starts.map((start, index) => code.slice(start, starts[index + 1])).join('\n'));
    }
  },
};
