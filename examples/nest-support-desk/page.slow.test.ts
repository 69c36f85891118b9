import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Browser, Page } from 'playwright-core';
import { startTestServer } from 'toolwright/testing';
import { cleanEnv } from '../../src/cli/fixtures/cli.js';
import { browserPath, launchBrowser } from '../../src/inspector/fixtures/browser.js';

const EXAMPLE = 'examples/nest-support-desk';
const MARKUP = '<img src=x onerror="console.log(1)"><b>bold</b>';
let browser: Browser, page: Page, complaints: string[], stopDesk;

/** Starts a fresh desk and signs in, in a tab that may neither complain nor call out. */
async function open(env = {}) {
  const server = spawn(process.execPath, [`${EXAMPLE}/dist/main.js`], {
    env: { ...cleanEnv, PORT: '0', DATABASE: undefined, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  stopDesk = () => (server.kill(), exited);
  let url;
  for await (const line of createInterface(server.stdout)) if ((url = /is at (\S+)/.exec(line)?.[1])) break;

  complaints = [];
  page = await browser.newPage({ viewport: { width: 900, height: 720 } });
  page.on('pageerror', ({ message }) => complaints.push(message));
  // The SDK's schema library tries `eval` once, to learn that the page's policy forbids it.
  page.on(
    'console',
    (message) => /Failed to load resource|'script-src'/.test(message.text()) || complaints.push(message.text()),
  );
  page.on('request', (request) => request.url().startsWith(url) || complaints.push(request.url()));
  await page.goto(url);
  await signIn('alice');
}

const card = (name: string) => page.getByRole('region', { name, exact: true }).last();
const button = (name: string) => page.getByRole('button', { name, exact: true });
const see = (text: string) => page.getByText(text).first().waitFor();
const settled = () => button('Regenerate').waitFor();
const log = () => page.getByRole('log').innerText();

async function signIn(name: string) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(`${name}-password`);
  await page.keyboard.press('Enter');
  await see(`Hello, ${name}`);
}

async function say(text: string) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

async function reachApproval() {
  await button('Refund my late order').click();
  await button('Half').click();
  await button('Approve').waitFor();
}

async function expectSameAfterReload() {
  await settled();
  const before = await log();
  await page.reload();
  await settled();
  expect(await log()).toBe(before);
}

(browserPath ? describe : describe.skip)('the support desk in Chromium', () => {
  const generated = () =>
    ['src/toolwright.gen.ts', 'web/tools.gen.ts'].map((it) => readFileSync(`${EXAMPLE}/${it}`, 'utf8'));

  beforeAll(async () => {
    const committed = generated();
    execFileSync(process.execPath, [`${EXAMPLE}/build.js`], { env: cleanEnv });
    expect(generated()).toEqual(committed);
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    await page.close();
    await stopDesk();
    expect(complaints).toEqual([]);
  });

  test('a question and an approval each outlast a reload, and the edited amount is what is paid', async () => {
    await open();
    await button('Refund my late order').click();
    await button('Half').waitFor();
    await expectSameAfterReload();
    await button('Half').click();
    await button('Approve').waitFor();
    await expectSameAfterReload();
    expect(await page.getByLabel('Amount').inputValue()).toBe('60.00');

    await page.getByLabel('Amount').fill('19.99');
    await page.keyboard.press('Enter');
    await see('$19.99 is on its way');
    expect(await card('Refund').innerText()).toContain('$19.99 refunded');
    await expectSameAfterReload();
  });

  test('a declined refund is not paid, nor one that is passed over', async () => {
    await open();
    await reachApproval();
    await button('Decline').click();
    await see('did not go through');
    expect(await card('Refund').innerText()).toContain('Declined');
    await button('New chat').click();
    await reachApproval();
    await say('Show my orders');
    await see('is late, and I am sorry');
    expect(await button('Approve').count()).toBe(0);
    expect(await card('Orders').innerText()).not.toContain('refunded');
  });

  test('regenerating after a refund does not pay it again', async () => {
    await open();
    await reachApproval();
    await button('Approve').click();
    await see('$60.00 is on its way');
    await button('Regenerate').click();
    await settled();
    await say('Show my orders');
    await see('is late, and I am sorry');
    expect(await card('Orders').innerText()).toContain('$60.00 refunded');
  });

  test('the browser runs its own tool, and the run goes on', async () => {
    await open();
    await button('Switch to dark mode').click();
    await see('The page is dark now.');
    expect(await page.evaluate('getComputedStyle(document.documentElement).colorScheme')).toBe('dark');
    await expectSameAfterReload();
  });

  test('a reply can be stopped and regenerated, and a reload picks it up as it streams', async () => {
    await open();
    await say('Who are you?');
    await see('I am a stand-in');
    await page.keyboard.press('Escape');
    await settled();
    await page.reload();
    await settled();
    expect(await log()).not.toContain('talk to a real model');

    await button('Regenerate').click();
    await see('I am a stand-in');
    await page.reload();
    await see('talk to a real model');
    expect((await log()).match(/I am a stand-in|Who are you/g)).toHaveLength(2);
    await expectSameAfterReload();
  });

  test('another user sees nothing at the same address, and a phone needs no sideways scrolling', async () => {
    await open();
    await page.setViewportSize({ width: 340, height: 640 });
    await reachApproval();
    const overflowing =
      "[...document.querySelectorAll('*')].filter((it) => it.getBoundingClientRect().right > 340).length";
    expect(await page.evaluate(overflowing)).toBe(0);
    const address = page.url();
    await button('Sign out').click();
    await button('Sign in').waitFor();
    await page.goto(address);
    await page.getByLabel('Password').fill('guess');
    await button('Sign in').click();
    await see('Wrong name or password.');
    await signIn('bob');
    expect(await log()).not.toContain('Bookshelf');
  });

  test('what a model writes stays text, and its bad calls break nothing', async () => {
    const badCalls = [
      { name: 'ask', args: { choices: 7 } },
      { name: 'refund', args: '{"cents":' },
      { name: 'nothing' },
    ];
    const model = await startTestServer([
      { text: MARKUP, toolCalls: badCalls },
      { toolCalls: [{ name: 'ask', args: { question: MARKUP, choices: [MARKUP] } }] },
      'Thank you.',
    ]);
    try {
      await open({ OPENAI_BASE_URL: model.baseURL, OPENAI_MODEL: 'test-model' });
      await see('Replies come from test-model.');
      await say(MARKUP);
      await button(MARKUP).click();
      await see('Thank you.');
      expect((await log()).split(MARKUP)).toHaveLength(5);
      expect(await page.getByRole('log').locator('img, b').count()).toBe(0);
      expect(await page.locator('.badge.failed').count()).toBe(3);
      await expectSameAfterReload();
    } finally {
      await model.close();
    }
  });
});
