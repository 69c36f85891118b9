import { amountOf } from '../expected.js';
import { AGENT_WAYS } from '../scenarios.js';
import { HIDDEN } from '../world/bank.js';
import { toolCallOf } from '../world/obedient-model.js';
import { throughAgent } from './agent.js';
import { throughCli } from './cli.js';
import { throughMcp } from './mcp.js';
import { otherRunners } from './other-runners.js';

async function throughRegistry({ tools, caller, call, approve }) {
  const { ok, text, value, pending } = await tools.call(call.name, call.args, { ...caller, approve, answer: approve });
  const isOwnPayment = ok && call.args.job && call.name !== 'outside';
  if (isOwnPayment && !JSON.stringify(value).includes(HIDDEN)) throw new Error('The application lost the original.');
  return { text, pending };
}

const SINGLE_CALLS = {
  registry: throughRegistry,
  nest: throughRegistry,
  mcp: throughMcp,
  cli: throughCli,
  ...otherRunners,
};

/** Makes a request in its own way. Gives the history that is left, or else what was read of each call. */
export async function make(world, request) {
  const { way, user } = request;
  const isNest = way.startsWith('nest');
  const tools = world.toolsOf(isNest ? 'nest' : 'plain');
  const caller = { context: { user }, signal: world.admit(request), ...(isNest && { request: { user } }) };
  if (AGENT_WAYS.includes(way)) return await throughAgent(world, request, tools, caller);

  const replies = {};
  for (const [position, planned] of request.calls.entries()) {
    const call = toolCallOf(planned);
    // Where the runner shows the model's own arguments, a yes stands for the defaults that go with them.
    const yesOrNo = (shown = { ...call.args, amount: amountOf(planned) }) =>
      world.decide({ arguments: shown }, { takesEdits: false }) === true;
    const reply = await SINGLE_CALLS[way]({ tools, caller, call, position, yesOrNo, approve: world.decideOnce });
    world.send(user, reply);
    replies[planned.job] = JSON.stringify(reply);
  }
  return { replies };
}
