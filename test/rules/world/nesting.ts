import { setImmediate } from 'node:timers/promises';
import { Agent, createFunctionTool, extractTools } from 'toolwright';
import { CodeTools } from 'toolwright/toolsets/code';
import { resultsIn } from './obedient-model.js';

/** Like fastq, it runs every job in the async context of whichever caller found it idle. */
export function sharedQueue() {
  const jobs = [];
  async function drain() {
    for (; jobs.length > 0; jobs.shift()) await setImmediate().then(jobs[0]);
  }
  return (work) =>
    new Promise((resolve, reject) => {
      if (jobs.push(() => work().then(resolve, reject)) === 1) void drain();
    });
}

const TASK = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };
const taskTool = (name, run, options) =>
  createFunctionTool(run, { name, description: 'Do it.', schema: TASK, ...options });

/** Makes a task's calls itself, and swallows whatever they throw. */
const relayTool = (name, call, options = {}) =>
  taskTool(
    name,
    async ({ input }, ctx) => {
      const said = [];
      for (const { name, args } of JSON.parse(input).calls) {
        said.push(await call(name, args, ctx).then(({ text }) => text, String));
      }
      return said.join('\n');
    },
    options,
  );

/** One tool for each way in which a call can be nested in another, by the names in `NESTINGS`. */
export function nestingsOver(tools, { model, enqueue }) {
  const forParent = (name, args, ctx) => tools.call(name, args, { parent: ctx });
  const agent = new Agent({ name: 'Clerk', model, tools });
  async function delegate({ input }, ctx) {
    const { messages } = await agent.run(input, { parent: ctx }).catch((error) => error);
    return resultsIn(messages ?? []).join('\n');
  }
  return {
    relay: relayTool('relay', forParent),
    resumable: relayTool('resumable', forParent, { resumable: true }),
    queued: relayTool('queued', (...call) => enqueue(() => forParent(...call)), { resumable: true }),
    orphan: relayTool('orphan', (name, args) => enqueue(() => tools.call(name, args))),
    delegate: taskTool('delegate', delegate, { resumable: true }),
    agent: agent.asTool(),
    script: extractTools(new CodeTools({ tools })).get('run_javascript'),
  };
}
