import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { startTestServer } from 'toolwright/testing';
import { writeFiles } from '../generator/fixtures/scratch.js';
import { choose, field, fixture, inChromium, inspecting, page, press, project } from './fixtures/page.js';
import { region, result, say, view } from './fixtures/page.js';

const source = fixture('desk.js');
const effects = () => readFileSync(join(project, 'effects'), 'utf8');
const button = (name: string) => page.getByRole('button', { name, exact: true });
const mode = (name: string) => page.getByRole('radio', { name, exact: true }).click();
const focused = () => page.evaluate(() => document.activeElement!.ariaLabel);
const row = (name: string) => page.getByRole('group', { name: `Call of ${name}` });
const callsOf = (...names: string[]) => JSON.stringify(names.map((name) => ({ name })));

async function newChat(text: string) {
  await view('Chat');
  await press('New chat');
  await say(text);
}

/** Whether all of its width is in the window, and nothing covers its middle. */
const isInView = (target: Locator) =>
  target.evaluate((it) => {
    const { left, right, top, bottom } = it.getBoundingClientRect();
    return (
      left >= 0 && right <= innerWidth && it.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))
    );
  });

inChromium(() => {
  describe('forms', () => {
    inspecting({ 'desk.js': source });
    beforeEach(() => writeFiles(project, { effects: '' }));

    test('a double click or a held Enter calls once', async () => {
      await choose('send_email');
      await button('Call').dblclick({ delay: 150 });
      await result();
      for (const target of [field('amount'), field('note'), button('Call')]) {
        await target.focus();
        for (let repeats = 0; repeats < 3; repeats++)
          await page.keyboard.down('Enter').then(() => page.waitForTimeout(80));
        await page.keyboard.up('Enter');
      }
      await page.locator('.outcome').getByLabel('Succeeded').waitFor();
      expect(effects()).toBe('email\n'.repeat(4));
    });

    test('the form and the JSON are one value, and wrong arguments are marked', async () => {
      await page.getByRole('searchbox').fill('send_email');
      await page.keyboard.press('Enter');
      await page.getByRole('heading', { name: 'send_email', exact: true }).waitFor();
      await mode('JSON');
      await field('Arguments as JSON').fill('{"nope":1}');
      await mode('Form');
      await page.getByText('The form has no field "nope".').waitFor();
      expect(await page.getByRole('radio', { name: 'JSON' }).isChecked()).toBe(true);
      await field('Arguments as JSON').fill('{"note":"Hi"}');
      await mode('Form');
      await field('amount').fill('lots');
      await press('Call');
      await page.locator('.field .wrong').waitFor();
      expect(await page.locator('[aria-invalid=true]').getAttribute('aria-label')).toBe('amount');
      await field('amount').fill('.5');
      await press('Call');
      await page.getByText('email {"amount":0.5,"note":"Hi"}').waitFor();
      expect(await page.locator('[aria-invalid=true]').count()).toBe(0);

      await mode('Chat Completions');
      await region('Schema').getByText('"function"').nth(1).waitFor();
    });

    test('a reload says what it waits for, marks old results, and keeps what fits of a form', async () => {
      await choose('refund');
      await press('Call');
      await region('Approval of refund').waitFor();
      writeFiles(project, { 'desk.js': source.replace("['string', 'null']", "'string'") });
      await page.getByText('needs your decision').waitFor();
      await choose('peek');
      await field('amount').fill('7');
      await page.getByLabel('note is null').check();
      await press('Call');
      await page.getByText('Waiting for the reload…').waitFor();
      await page.getByRole('alert').getByRole('link', { name: 'refund' }).click();
      await press('Approve');
      await page.getByText('old: from before the reload').waitFor();
      await page.getByRole('status').getByText('Watching').waitFor();
      await page.reload();
      await choose('peek');
      expect([await field('amount').inputValue(), await field('note').inputValue()]).toEqual(['7', '']);
      await press('Call');
      await page.getByText('peek {"amount":7}').waitFor();
      expect(await page.getByText('old: from').count()).toBe(0);
    });
  });

  describe('the chat', () => {
    inspecting({ 'desk.js': source });

    test('is decided, edited and answered by keyboard, which keeps its place', async () => {
      await newChat(callsOf('refund', 'send_email', 'refund', 'locate'));
      await region('Result of locate').waitFor();
      const names = await page.locator('.called summary code:not(.muted)').allInnerTexts();
      expect(names).toEqual(['refund', 'send_email', 'refund', 'locate']);
      await field('Reason for refusing').first().fill('Too much.');
      await page.keyboard.press('Enter');
      await region('Approval of refund').nth(1).waitFor({ state: 'detached' });
      expect(await focused()).toBe('Approval of refund');
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await field('New arguments as JSON').fill('{"amount":3}');
      await button('Approve').press('Enter');
      await field('Result as JSON').fill('"Leipzig"');
      await button('Answer').press('Enter');
      await page.getByText(/Desk read: .*Too much[^]*refund {"amount":3} \| Leipzig/).waitFor();
      expect(await focused()).toBe('Message');
      await page.getByRole('link', { name: '4 calls' }).waitFor();
      await page.getByRole('group', { name: 'Spans' }).getByLabel('Refused').waitFor();
    });

    test("shows calls under their callers, with their images and a thrown object's fields", async () => {
      const ask = (name, ...inner) => ({ name, args: { input: callsOf(...inner) } });
      await newChat(JSON.stringify([ask('left', 'draw', 'peek'), ask('right', 'reject', 'send_email')]));
      await page.getByRole('link', { name: '6 calls' }).waitFor();
      const inside = (name) => row(name).locator('.nested summary code:not(.muted)').allInnerTexts();
      expect([await inside('left'), await inside('right')]).toEqual([
        ['draw', 'peek'],
        ['reject', 'send_email'],
      ]);
      await row('draw').getByAltText("The tool's image").waitFor();
      await row('reject').locator('summary').first().click();
      await row('reject')
        .getByText(/status: 402.*card_declined/)
        .waitFor();
    });

    test("a long run keeps the chosen span and its details in view, with an agent's tokens", async () => {
      await newChat(JSON.stringify(Array.from({ length: 60 }, (_, amount) => ({ name: 'peek', args: { amount } }))));
      await page.getByRole('link', { name: '60 calls' }).click();
      await page.getByRole('navigation', { name: 'Runs' }).waitFor();
      for (const at of [3, 40, 62, 0]) {
        const span = page.locator('button.span').nth(at);
        await span.click();
        await page.evaluate(() => new Promise(requestAnimationFrame));
        expect([await isInView(span), await isInView(region('Span').getByRole('heading').first())]).toEqual([
          true,
          true,
        ]);
      }
      expect(await region('Span').innerText()).toContain('20 in (0% cached), 4 out');
    });

    test.each([
      [640, 480],
      [360, 640],
    ])('a window of %i by %i is usable', async (width, height) => {
      await page.setViewportSize({ width, height });
      const expectInView = async (...targets: Locator[]) => {
        for (const target of targets) expect([`${target}`, await isInView(target)]).toEqual([`${target}`, true]);
      };
      await choose('refund');
      const items = page.locator('.item');
      await expectInView(items.nth(0), items.nth(1), button('Reload the module'), button('Switch light and dark'));
      await newChat(callsOf('peek', 'refund'));
      await expectInView(...['Approve', 'Refuse', 'Edit', 'Stop', 'Send', 'New chat'].map(button));
      await press('Stop');
      await row('refund').getByLabel('Did not run').waitFor();
      await view('Runs');
      await expectInView(page.locator('.run').first().getByLabel('Stopped'), page.locator('button.span').first());
    });
  });

  describe('a provider at its limit', () => {
    let server;
    const files = { 'agent.js': '' };
    beforeAll(async () => {
      server = await startTestServer([{ status: 429, headers: { 'retry-after': '50' } }]);
      const model = `openaiModel('m', { baseURL: '${server.baseURL}', apiKey: 'none' })`;
      files['agent.js'] = `import { Agent, openaiModel } from 'toolwright';
        export default new Agent({ name: 'Busy', model: ${model} });`;
    });
    afterAll(() => server.close());
    inspecting(files);

    test('is named while the run waits for it', async () => {
      await say('Hello');
      await page.getByRole('log').getByText('The provider of m answered 429 Too Many Requests.').waitFor();
      await press('Stop');
      await page.getByText('Stopped.').waitFor();
    });
  });
});
