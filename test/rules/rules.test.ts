// SEED=7 RUNS=5000 tries other scenarios.
import fc from 'fast-check';
import { breachesOf, paymentsOf } from './rules.js';
import { AGENT_WAYS, NESTINGS, OTHER_WAYS, PAYMENTS, USERS, named, scenarios } from './scenarios.js';
import { make } from './ways/index.js';
import { openBanks } from './world/banks.js';
import { World } from './world/world.js';

const seed = Number(process.env.SEED ?? 1);
const numRuns = Number(process.env.RUNS ?? 100);

/** What a payment shows to have been reached. */
function featuresOf(world, { way }, { job, call }) {
  const approval = world.approvals.find((it) => it.job === job);
  return [way, call.tool, call.fault, approval && call.decision, ...call.around.map(({ kind }) => kind)];
}

test(
  'every way of calling keeps the rules, and runs what it should',
  async () => {
    const { banks, close } = await openBanks();
    const reached = new Set();
    const keepsTheRules = fc.asyncProperty(scenarios, async (scenario) => {
      const world = new World(scenario, banks);
      for (const [step, drawn] of scenario.steps.entries()) {
        const requests = USERS.map((user, index) => named(drawn[index], user, step));
        const ends = await Promise.all(requests.map((request) => make(world, request)));
        for (const [index, request] of requests.entries()) {
          expect(await breachesOf(world, request, ends[index])).toEqual([]);
          for (const payment of await paymentsOf(world, request)) {
            for (const feature of featuresOf(world, request, payment)) reached.add(feature);
          }
        }
      }
    });
    await fc.assert(keepsTheRules, { seed, numRuns, unbiased: true, includeErrorInReport: true }).finally(close);

    const nestings = NESTINGS.filter((kind) => kind !== 'orphan');
    const features = [...AGENT_WAYS, ...OTHER_WAYS, ...PAYMENTS, ...nestings, 'yes', 'edit', 'throw', 'hang', 'cancel'];
    expect(features.filter((feature) => !reached.has(feature))).toEqual([]);
  },
  numRuns * 5000,
);
