import { jest } from '@jest/globals';
import { runCall } from '../../../src/cli/call.js';
import { tools as exported } from './cli-module.js';

let previous = Promise.resolve();

async function printedBy(work) {
  const { isTTY } = process.stdin;
  let printed = '';
  const write = jest.spyOn(process.stdout, 'write').mockImplementation((text) => !!(printed += text));
  process.stdin.isTTY = false;
  try {
    await work();
    return printed;
  } finally {
    process.stdin.isTTY = isTTY;
    write.mockRestore();
  }
}

/** `toolwright call --json`, one at a time, since there is only one stdout. */
export function throughCli({ tools, caller, call, yesOrNo }) {
  const command = () => {
    exported.replace(tools);
    // An agent would pass --yes on to calls that nobody has decided.
    const options = {
      json: true,
      yes: !call.name.startsWith('agent') && yesOrNo(),
      context: JSON.stringify(caller.context),
    };
    return runCall('test/rules/ways/cli-module.js', call.name, JSON.stringify(call.args), options);
  };
  return (previous = previous.then(() => printedBy(command)));
}
