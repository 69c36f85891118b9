import { writeFiles } from '../generator/fixtures/scratch.js';
import { MARKUP } from './fixtures/odd-tools.js';
import { choose, field, fixture, inChromium, inspecting, inspector, page, press, project } from './fixtures/page.js';
import { region, result, say, view } from './fixtures/page.js';

inChromium(() => {
  describe('a TypeScript module', () => {
    inspecting({ 'support.ts': fixture('support.ts') });

    test('shows classes, inheritance, lint, cost and what each provider is sent', async () => {
      expect(await page.locator('.group h2').allInnerTexts()).toEqual([
        'SupportTools extends OrderTools',
        'ShippingTools',
        'PolicyTools',
      ]);
      expect(await region('Lint').innerText()).toContain('"Update it." says little');
      await choose('refund');
      expect(await page.locator('main .title').innerText()).toMatch(/needs approval[^]*about \d+ tokens/);
      expect(await region('Inheritance').innerText()).toMatch(
        /SupportTools\s+overrides it[^]*OrderTools\s+declares it/,
      );
      await page.getByRole('radio', { name: 'Anthropic' }).check();
      await region('Schema').getByText('"input_schema"').waitFor();
    });

    test('a form builds nested arguments, and JSON can be typed in its place', async () => {
      await choose('edit_order');
      await field('orderId').fill('A-1');
      await field('street').fill('1 High St');
      await page.getByRole('combobox', { name: 'country' }).selectOption('GB');
      await press('Add to tags');
      await field('tags 1').fill('urgent');
      await page.getByLabel('note is null').check();
      await press('Call');
      const changes = { address: { street: '1 High St', country: 'GB' }, tags: ['urgent'], note: null };
      expect(JSON.parse(await result())).toEqual({ orderId: 'A-1', changes });

      await page.getByRole('radio', { name: 'JSON' }).check();
      expect(JSON.parse(await field('Arguments as JSON').inputValue())).toEqual({ orderId: 'A-1', changes });
      await field('Arguments as JSON').fill('{"orderID":"A-1"}');
      await page.keyboard.press('Control+Enter');
      await region('Result').getByText('edit_order did not run').waitFor();
    });

    test('a tool is found, called and approved by keyboard alone', async () => {
      const tabTo = async (name: string) => {
        const focused = () => page.locator(':focus').evaluate((it) => it.ariaLabel ?? it.textContent);
        for (let tabs = 0; tabs < 8; tabs++) {
          await page.keyboard.press('Tab');
          if ((await focused()) === name) return;
        }
        throw new Error(`Tab does not reach ${name}.`);
      };
      await page.keyboard.type('/refund');
      await page.keyboard.press('ArrowDown');
      await page.keyboard.press('ArrowDown');
      await page.getByRole('heading', { name: 'refund' }).waitFor();
      await tabTo('orderId');
      await page.keyboard.type('A-2');
      await tabTo('amount');
      await page.keyboard.type('12\n');
      await region('Approval of refund').waitFor();
      await tabTo('Approve');
      expect(await page.locator(':focus').evaluate((it) => getComputedStyle(it).outlineWidth)).toBe('2px');
      await page.keyboard.press('Enter');
      expect(JSON.parse(await result())).toEqual({ orderId: 'A-2', refunded: 12 });
    });

    test('a chat pauses, outlives a refresh, and ends as a waterfall', async () => {
      await say('Refund Acme.');
      await region('Approval of refund').waitFor();
      await page.reload();
      await field('Reason for refusing').fill('Ask a manager.');
      await press('Refuse');
      await page.getByText(/The refund tool said: .* Ask a manager/).waitFor();
      await say('The manager agrees.');
      await press('Approve');
      await page.getByText(/The refund tool said: .*"refunded":84.5/).waitFor();
      await page
        .getByRole('link', { name: '4 calls · tokens: 2,600 in (0% cached), 100 out · cost unknown' })
        .nth(1)
        .click();

      await page.getByRole('navigation', { name: 'Runs' }).waitFor();
      const span = (name: string) => page.getByRole('group', { name: 'Spans' }).getByRole('button', { name });
      const leftOf = async (name: string) => (await span(name).locator('.bar').boundingBox())!.x;
      expect(await leftOf('track_parcel')).toBeGreaterThan(await leftOf('search_orders'));
      await span('track_parcel').click();
      expect(await region('Span').innerText()).toMatch(/Arguments[^]*A-1042[^]*Result[^]*Leipzig/);
      await page.keyboard.press('ArrowDown');
      await region('Span').getByText('6 tools shown · 700 in (0% cached), 25 out').waitFor();
    });

    test("follows the system's light or dark, until told otherwise", async () => {
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const light = await background();
      await page.emulateMedia({ colorScheme: 'dark' });
      expect(await background()).not.toBe(light);
      await press('Switch light and dark');
      await page.reload();
      expect(await background()).toBe(light);
    });

    test('takes the token out of the address, and shows nothing without it', async () => {
      expect(page.url()).toBe(`${inspector.origin}/`);
      await page.goto(`${inspector.origin}/#token=wrong`);
      await page.getByText('This page needs its token').waitFor();
      await page.goto(inspector.url);
      await page.getByRole('heading', { name: 'Overview' }).waitFor();
    });
  });

  describe('the bill', () => {
    inspecting({ 'agent.js': fixture('billed.js') });

    test('shows the cached share and cost of each step, and what broke the cache', async () => {
      const span = (name: string) => page.getByRole('group', { name: 'Spans' }).getByRole('button', { name });
      const notes = page.getByRole('note', { name: 'Cache' });
      await say('Where is it?');
      const total = '8,000 in (75% cached, 800 written to cache), 200 out (120 reasoning) · cost 0.038';
      await page.getByRole('link', { name: total }).waitFor();
      expect(await span('Shop').innerText()).toMatch(/75%\s+0.038$/);
      expect(await span('large').first().innerText()).toMatch(/75%\s+0.019$/);
      expect(await notes.count()).toBe(0);

      await say('Later');
      expect(await notes.innerText()).toMatch(/The instructions changed[^]*Help <b>customers/);
      const [, lost, cost] = /About ([\d,]+) tokens.* about ([\d.]+) more/.exec(await notes.innerText())!;
      expect(Number(cost)).toBeCloseTo((Number(lost!.replace(',', '')) * (10 - 1)) / 1e6, 3);
      expect(await notes.locator('del, ins').allInnerTexts()).toEqual(['09:11', '09:12']);

      await say('Down');
      await page.getByRole('link', { name: 'cost ≥ 0.0405 · 1 discarded attempt' }).click();
      await page.getByRole('navigation', { name: 'Runs' }).waitFor();
      expect(await notes.innerText()).toMatch(/The model changed from \S+large to \S+spare[^]*unknown cost/);
      expect(await region('Span').getByRole('table').innerText()).toMatch(
        /Discarded\s+4,000\s+0\s+0\s+10\s+0\s+0.0405/,
      );
      expect(await span('spare').innerText()).toMatch(/fallback[^]*0%\s+unknown$/);
      await span('spare').click();
      await region('Span').getByText('Asked because large failed.').waitFor();

      await view('Chat');
      await press('New chat');
      await say('Where is it?');
      await page.getByRole('link', { name: total }).waitFor();
      expect(await notes.count()).toBe(0);
    });
  });

  describe('saving', () => {
    inspecting({
      'mail.ts': `import { tool } from 'toolwright'; import type { Draft } from './types/draft.js';
        export class Mail { @tool('Send.') send(draft: Draft) { return draft; } }`,
      'types/draft.ts': 'export interface Draft { to: string }',
    });

    test('an imported type reloads the form, through a syntax error, and what was typed stays', async () => {
      await choose('send');
      await field('to').fill('Ada');
      writeFiles(project, { 'types/draft.ts': 'export interface Draft { to: string; cc: ' });
      await page.getByRole('alert').getByText('draft.ts:1').waitFor();
      writeFiles(project, { 'types/draft.ts': 'export interface Draft { to: string; cc: string }' });
      await field('cc').fill('Bo');
      await press('Call');
      expect(JSON.parse(await result())).toEqual({ to: 'Ada', cc: 'Bo' });
      expect(await page.getByRole('alert').count()).toBe(1);
      expect(await page.getByRole('alert').textContent()).toBe('');

      await view('Chat');
      await page.getByText('name a model').waitFor();
      await inspector.stop();
      await page.getByText('The inspector has stopped.').waitFor();
    });
  });

  describe('text from tools and models', () => {
    inspecting({ 'tools.js': fixture('odd-tools.js') });

    test('stays text in descriptions, results, errors, approvals, answers and spans', async () => {
      const showsAsText = async (place: string) => {
        await page.locator(place, { hasText: '<b>bold</b>' }).first().waitFor();
        expect(await page.locator('.body :is(b, img)').count()).toBe(0);
      };
      await choose('echo');
      await field('text').fill(MARKUP);
      await press('Call');
      expect(await result()).toBe(MARKUP);
      await showsAsText('.lead');
      await choose('fail');
      await press('Call');
      await showsAsText('.fault');
      await say(JSON.stringify([{ name: 'save', args: { text: MARKUP } }]));
      await showsAsText('.approval');
      await press('Approve');
      await showsAsText('.assistant');
      await view('Runs');
      await showsAsText('main .detail');
    });

    test('an image is shown if the tool gave its bytes, and never fetched', async () => {
      await choose('draw');
      await press('Call');
      await page.getByText('An image is at https://example.invalid/a.png').waitFor();
      expect(
        await region('Result')
          .locator('img')
          .evaluate((it: HTMLImageElement) => it.decode().then(() => it.naturalWidth)),
      ).toBe(1);
    });

    test('a double click approves one call, not the next as well', async () => {
      await say(JSON.stringify(['one', 'two'].map((text) => ({ name: 'save', args: { text } }))));
      const approve = page.getByRole('button', { name: 'Approve' });
      await approve.nth(1).waitFor();
      await approve.nth(1).dblclick({ delay: 200 });
      await approve.nth(1).waitFor({ state: 'detached' });
      await page.reload();
      expect(await region('Approval of save').innerText()).toContain('"one"');
    });
  });

  describe('a thousand tools', () => {
    inspecting({ 'tools.js': fixture('many-tools.js') });

    test('are all listed, filtered and reached', async () => {
      expect(await page.locator('.item').count()).toBe(1000);
      await page.locator('.item').first().press('End');
      await page.getByRole('heading', { name: 'count_area49' }).waitFor();
      await page.getByRole('searchbox').fill('unlock area37');
      expect(await page.locator('.item code').allTextContents()).toEqual(['unlock_area37']);
      await page.getByRole('searchbox').fill('nothing like it');
      await page.getByText('No tool matches.').waitFor();
    });
  });
});
