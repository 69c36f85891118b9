// Runs or resumes a stored run, and is killed at the given moment. There is one before and one after each step.
import { writeSync } from 'node:fs';
import { approveAll, openStore, shopAgent } from './shop.js';

const { location, id, ledger, input, pause, dieAt } = JSON.parse(process.argv[2]);
let moments = 0;

function moment(name) {
  if (moments++ !== dieAt) return;
  writeSync(1, name);
  process.kill(process.pid, 'SIGKILL');
}

async function step(name, work) {
  moment(`before ${name}`);
  const result = await work();
  moment(`after ${name}`);
  return result;
}

const store = openStore(location);
for (const name of ['read', 'append', 'replace']) {
  const method = store[name].bind(store);
  store[name] = (...args) => step(name, () => method(...args));
}
const [agent, options] = [shopAgent(ledger, step), { conversation: store.conversation(id) }];
await (pause ? agent.resume(pause.state, approveAll(pause), options) : agent.run(input, options));
