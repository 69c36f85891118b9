import { Agent, MemoryStore } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { useCluster } from '../temporal/fixtures/cluster.js';
import { SECRET, deskOf, serve } from './fixtures/desk.js';
import { describeEndings } from './fixtures/endings.js';
import { openPage, post, shown, stop, textOf, until, userMessage } from './fixtures/page.js';
import { awkwardDesk, expectWholeResults } from './fixtures/results.js';

const { deploy } = useCluster();

async function twoServers(config = {}, desk = deskOf(config)) {
  const store = new MemoryStore();
  const { runs } = await deploy(desk.agent, { store, onError: () => undefined });
  return [serve({ store, runs }, desk), serve({ store, runs }, desk)];
}

test('approvals go through a reload, a refused edit, one at a time, and a second click', async () => {
  const [one, other] = await twoServers();
  const body = [userMessage('m1', 'use email refund clerk')];
  await Promise.all([textOf(post(one, body)), textOf(post(other, body))]);
  const page = await openPage(other);
  const decide = async (tab, index, reason?) => {
    const { approval } = tab.messages[1].parts.filter(({ type }) => type === 'tool-refund')[index];
    await tab.addToolApprovalResponse({ id: approval.id, approved: true, reason });
    await tab.sendMessage();
    expect(tab.error).toBeUndefined();
  };
  await decide(page, 0, '{"arguments":{"amount":500}}');
  expect(page.part('refund').toolMetadata.problem).toMatch('100');
  const stale = await openPage(one);
  await Promise.all([page, stale].map((tab) => decide(tab, 0, '{"arguments":{"amount":5}}')));
  await decide(page, 1);
  expect(one.ran).toEqual(['email', 'refund 5', 'refund 10']);
  const calls = ['email', 'refund', 'clerk', 'refund'].map((name) => `${name}: output-available`);
  expect(shown(await openPage(one))).toEqual(['use email refund clerk', ...calls, 'Done.']);
  expect([shown(page).at(-1), one.errors, other.errors]).toEqual(['Done.', [], []]);
});

test('a run outlives its connection, and is followed from another server', async () => {
  const [one, other] = await twoServers();
  const first = await openPage(one);
  const sent = first.say('use email slow');
  await one.entered;
  await Promise.all([first.stop(), sent]);
  const page = await openPage(other);
  expect([page.history.running, shown(page)]).toEqual([true, ['use email slow']]);
  const resumed = page.resumeStream();
  await until(() => page.part('slow'));
  one.release('At last.');
  await resumed;
  expect(shown(page)).toEqual(['use email slow', 'email: output-available', 'slow: output-available', 'Done.']);
  await page.regenerate();
  expect([shown(page).length, one.ran]).toEqual([4, ['email', 'slow']]);
});

test('the stop route ends a run, and the page goes on from there', async () => {
  const [one, other] = await twoServers();
  const sent = (await openPage(one)).say('use email slow email');
  await one.entered;
  await Promise.all([stop(other), sent]);
  const page = await openPage(other);
  expect(page.history).toMatchObject({ running: false, status: 'interrupted' });
  await page.sendMessage();
  expect([shown(page).at(-1), one.ran]).toEqual(['Done.', ['email', 'slow']]);
});

test('errors are masked, a new message closes an approval, and a handoff lasts', async () => {
  const billing = new Agent({ name: 'Billing', model: scriptedModel(() => 'Billing here.') });
  const [one] = await twoServers({ handoffs: [billing], guardrails: { input: [(text) => text !== 'Forbidden'] } });
  const page = await openPage(one);
  await page.say('use crash missing refund');
  const stale = await openPage(one);
  await page.say('use transfer_to_billing');
  await stale.approve('refund');
  await page.say('Forbidden');
  expect(page.error.message).toBe('This message was blocked.');
  await page.say('Hello');
  const again = await openPage(one);
  expect([again.part('refund').state, again.part('missing').errorText]).toEqual(['output-denied', 'No such order.']);
  expect([shown(again).slice(-2), one.ran]).toEqual([['Hello', 'Billing here.'], []]);
  expect(JSON.stringify([page.messages, again.messages])).not.toMatch(SECRET);
});

test('a result is the same live as after a reload', async () => {
  await expectWholeResults((await twoServers({}, awkwardDesk()))[0]);
});

describeEndings(async (desk) => (await twoServers({}, desk))[0]);
