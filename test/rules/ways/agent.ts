import { Agent } from 'toolwright';
import { taskOf } from '../world/obedient-model.js';
import { tamper } from './tampering.js';

const MAX_ROUNDS = 60;

/** Runs and resumes, plainly or streamed, and gives the result or the error. */
function runnerOf(world, { user, way }, agent, options) {
  async function follow(events) {
    for await (const { value, error, ...event } of events) {
      if (event.type === 'done') return event.result;
      if (event.type !== 'nested') world.send(user, event);
    }
  }
  return async (method, ...args) => {
    const streamed = method === 'run' ? 'stream' : 'resumeStream';
    try {
      const end = await (way === 'stream'
        ? follow(agent[streamed](...args, options))
        : agent[method](...args, options));
      world.send(user, end);
      return end;
    } catch (error) {
      world.send(user, [error.message, error.state]);
      return error;
    }
  };
}

function slipOn(world, pending) {
  const { slip, job } = world.callOf(pending);
  if (slip !== 'for another pause') return slip && { [pending.id]: slip };
  return Object.fromEntries(world.shown.filter((other) => other.job !== job).map(({ id }) => [id, true]));
}

/** Decides until the run ends, or until all that is left is what the person leaves undecided. */
async function decideAll(world, request, go, first) {
  let [end, tampering] = [first, request.tampering];
  // State holds no decision, so one on a call that waits behind another is sent again.
  const decided = new Map();
  for (let round = 0; end.status === 'paused'; round++) {
    if (round === MAX_ROUNDS) throw new Error('The run pauses for ever.');
    const { pending } = end;
    const slip = slipOn(world, pending[0]);
    const isForAnother =
      slip && pending.every((call) => !world.shown.some(({ job }) => job === world.callOf(call).job));
    if (isForAnother && Object.keys(slip).length > 0) {
      const slipped = await go('resume', end.state, slip);
      if (slipped.code !== 'invalid_decision') end = slipped;
    }
    const isSlipped = end.pending !== pending;
    world.shown.push(...pending.map((call) => ({ id: call.id, job: world.callOf(call).job })));
    if (isSlipped) continue;

    const isOpen = (call) => (call.problem ? decided.get(call.id) !== false : !decided.has(call.id));
    const open = pending.filter((call) => isOpen(call) && world.callOf(call).decision !== 'none');
    if (open.length === 0 && !tampering) break;
    for (const call of open.slice(request.decidesSingly ? -1 : 0)) decided.set(call.id, world.decide(call));
    const decisions = pending.filter(({ id }) => decided.has(id)).map(({ id }) => [id, decided.get(id)]);
    const resume = (state) => go('resume', state, Object.fromEntries(decisions));
    const forged = tampering && (await resume(tamper(tampering, end)));
    tampering = undefined;
    end = forged && !forged.code?.startsWith('invalid_') ? forged : await resume(JSON.parse(JSON.stringify(end.state)));
  }
  return end;
}

/** Gives the history that the user is left with. */
export async function throughAgent(world, request, tools, caller) {
  const { user, isStored, outage } = request;
  const { guardrail } = world.scenario;
  const store = world.stores[user];
  const conversation = isStored ? store.conversation(user) : undefined;
  const guardrails = guardrail && { toolCall: [world.guardOf('guardrail', guardrail)] };
  const agent = new Agent({ name: 'Teller', model: world.model, tools, guardrails });
  const go = runnerOf(world, request, agent, { ...caller, conversation });

  store.plan(outage);
  let end = await decideAll(world, request, go, await go('run', taskOf(request)));
  if (end.code === 'run_failed' && request.modelFails && !outage) {
    end = await decideAll(world, request, go, await go('resume', end.state, {}));
  }
  await store.recover();
  if (end.code === 'conversation_not_saved') {
    await store.conversation(user).append(end.messages.slice(end.state.inputStart));
  }
  return { messages: isStored ? await world.history(user) : end.messages, code: end.code };
}
