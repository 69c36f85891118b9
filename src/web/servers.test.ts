import { jest } from '@jest/globals';
import { MemoryStore } from 'toolwright';
import { Entries } from '../agent/conversations/entries.js';
import { EXPIRY_MS, Lock } from '../agent/conversations/lease.js';
import { POSTGRES, openStore, uniqueName } from '../stores/fixtures/support.js';
import { deskOf, serve } from './fixtures/desk.js';
import { openPage, post, shown, stop, textOf, until, userMessage } from './fixtures/page.js';

jest.setTimeout(30_000);

const opened = [];
afterEach(() => Promise.all(opened.splice(0).map((store) => store.close())));
afterEach(() => jest.restoreAllMocks());

function twoStores(kind) {
  const [memory, table] = [new MemoryStore(), uniqueName()];
  const stores = [0, 1].map(() => (kind === 'memory' ? memory : openStore(POSTGRES, table)));
  opened.push(...stores);
  return stores;
}

describe.each(['memory', ...(POSTGRES ? ['PostgreSQL'] : [])])('two servers on one store in %s', (kind) => {
  function twoServers() {
    const desk = deskOf();
    return twoStores(kind).map((store) => serve({ store }, desk));
  }

  test('of many who create a lock at once, one holds it', async () => {
    const stores = twoStores(kind);
    for (let round = 0; round < 10; round++) {
      const locks = [...stores, ...stores, ...stores].map((store) => new Lock(new Entries(store, `lock-${round}`)));
      for (const value of ['first', 'second']) {
        const leases = (await Promise.all(locks.map((lock) => lock.take('')))).filter(Boolean);
        expect(leases).toHaveLength(1);
        await leases[0].save(value);
        await leases[0].release();
        expect(await locks[0].read()).toEqual({ value });
      }
    }
  });

  test('a message and an approval that reach both run once, and both are told the reply', async () => {
    const servers = twoServers();
    const sent = [...servers, ...servers].map((server) =>
      textOf(post(server, [userMessage('m1', 'use email refund')])),
    );
    for (const stream of await Promise.all(sent)) expect(stream).toMatch('tool-approval-request');
    const pages = await Promise.all(servers.map((server) => openPage(server)));
    await Promise.all(pages.map((page) => page.approve('refund')));
    expect(pages.map((page) => shown(page).at(-1))).toEqual(['Done.', 'Done.']);
    expect([servers[0].ran, servers[0].model.requests.length]).toEqual([['email', 'refund 10'], 2]);
  });

  test('the other refuses a second run, and can follow the first', async () => {
    const [one, other] = twoServers();
    const first = textOf(post(one, [userMessage('m1', 'use slow')]));
    await one.entered;
    const page = await openPage(other);
    const resumed = page.resumeStream();
    expect((await post(other, [userMessage('m2', 'use email')])).status).toBe(409);
    one.release('At last.');
    await Promise.all([first, resumed]);
    expect(shown(page)).toEqual(['use slow', 'slow: output-available', 'Done.']);
  });

  test('the other can stop a run', async () => {
    const [one, other] = twoServers();
    const first = textOf(post(one, [userMessage('m1', 'use slow email')]));
    await one.entered;
    await Promise.all([stop(other), first]);
    expect([(await openPage(other)).history.status, one.ran]).toEqual(['interrupted', ['slow']]);
  });

  test('the other takes over from one that has gone silent, which then starts nothing', async () => {
    const [one, other] = twoServers();
    const first = textOf(post(one, [userMessage('m1', 'use email slow email')]));
    await one.entered;
    const now = Date.now.bind(Date);
    jest.spyOn(Date, 'now').mockImplementation(() => now() + EXPIRY_MS);
    const page = await openPage(other);
    expect([page.history.status, shown(page)[1]]).toEqual(['interrupted', 'email: output-available']);
    await page.say('Hello');
    await first;
    await until(async () => shown(await openPage(one)).at(-1) === 'Re: Hello');
    expect(one.ran).toEqual(['email', 'slow']);
  });
});
