// Times the inspector's page with 1,000 tools. After a build: npx tsx bench/inspector.js
import { launchBrowser } from '../src/inspector/fixtures/browser.js';
import { clientOf, startInspector } from '../src/inspector/fixtures/inspector.js';

const ROUNDS = 9;
const inspector = await startInspector('src/inspector/fixtures', 'many-tools.js');
const browser = await launchBrowser();
try {
  const client = await clientOf(inspector);
  await client.phase('ready');
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () => {
    await page.evaluate('new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))');
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
  };
  const type = (text) =>
    page.evaluate(
      `Object.assign(document.querySelector('.search input'), { value: '${text}' }).dispatchEvent(new Event('input'))`,
    );

  /** The median CPU time of the page's main thread, from an action until it is painted. */
  async function time(label, action, prepare) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await prepare?.();
      const before = await busyMs();
      await action(round);
      times.push((await busyMs()) - (label === 'Open the page' ? 0 : before));
    }
    console.log(`${label.padEnd(28)} ${times.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(1)} ms`);
  }

  await page.goto(inspector.url);
  await time('Open the page', () =>
    page.reload().then(() => page.locator('.item').nth(999).waitFor({ state: 'attached' })),
  );
  await time('Choose a tool', (round) => page.evaluate(`document.querySelectorAll('.item')[${round}].click()`));
  await time(
    'Type a filter',
    () => type('unl'),
    () => type(''),
  );
  await time(
    'Clear the filter',
    () => type(''),
    () => type('unl'),
  );
} finally {
  await browser.close();
  await inspector.stop();
}
