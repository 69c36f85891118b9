// A made-up project and a made-up handbook, whose facts no model can know.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PROJECT = {
  'README.md':
    '# Parcelwise\n\nRoutes parcels between depots.\n\nStart it with `npm start`.\n\nMaintainer: Noor Vasquez\n',
  'CHANGELOG.md':
    '## 3.12.4\n\n- Fix rounding of weights.\n\n## 3.12.0\n\n- Add webhooks.\n\n## 3.11.0\n\n- Add CSV export.\n\n## 3.10.2\n\n- Faster label printing.\n',
  'package.json':
    '{\n  "name": "parcelwise",\n  "version": "3.12.4",\n  "scripts": { "start": "node src/server.js" }\n}\n',
  'config/default.yaml': 'server:\n  port: 8417\n  workers: 4\ndatabase:\n  host: localhost\n',
  'config/production.yaml': 'server:\n  workers: 12\ndatabase:\n  host: pg-heron.internal\n  pool: 30\n',
  'data/depots.csv': 'city,capacity,manager\nLille,2200,Odile\nGhent,1840,Wim\nAachen,960,Katrin\nBreda,1310,Sanne\n',
  'logs/backup.log':
    '2026-05-01 02:00 backup finished\n2026-05-02 02:00 backup finished\n2026-05-03 02:00 backup failed: disk quota exceeded\n',
  'src/server.js':
    "import { config } from './config.js';\nimport { app } from './app.js';\n\napp.listen(config.server.port);\n",
  'src/app.js':
    "import { parseManifest } from './jobs/importer.js';\n\nexport const app = createApp({ '/import': parseManifest });\n",
  'src/config.js': "export const config = loadYaml('config/default.yaml', `config/${process.env.STAGE}.yaml`);\n",
  'src/pricing.js':
    'const BASE_PRICE = 4.2;\nconst FUEL_SURCHARGE = 0.085;\n\nexport const price = (kg) => BASE_PRICE * kg * (1 + FUEL_SURCHARGE);\n',
  'src/jobs/importer.js': "export function parseManifest(text) {\n  return text.split('\\n').map(JSON.parse);\n}\n",
  'src/jobs/queue.js':
    'const MAX_RETRIES = 7;\nconst BACKOFF_MS = 2500;\n\nexport const delay = (tries) => (tries < MAX_RETRIES ? tries * BACKOFF_MS : null);\n',
};

const page = (title, sections) =>
  [`# ${title}`, ...Object.entries(sections).map(([heading, text]) => `## ${heading}\n\n${text}`)].join('\n\n');

const HANDBOOK = {
  'leave.md': page('Leave', {
    'Annual leave': 'Everyone has 27 days of paid holiday each year. Up to 6 unused days carry over.',
    Sickness: 'Tell your manager before ten. From the fourth day we need a note from a doctor.',
    'New parents': 'Parental leave is 22 weeks at full pay, and may be taken in two parts.',
  }),
  'expenses.md': page('Expenses', {
    Travel: 'Take the train for journeys under 500 km. Hotels may cost up to 165 euros a night.',
    Meals: 'The allowance is 48 euros a day while travelling.',
    Claims: 'Submit receipts within 45 days of the purchase. Claims are paid with the next salary.',
  }),
  'pay.md': page('Pay and benefits', {
    Salary: 'Salaries are paid on the 24th of each month, and reviewed in April.',
    Learning: 'Each person has 1,350 euros a year for courses, books and other training.',
    Pension: 'The company adds 7% of your salary to your pension.',
  }),
  'it/security.md': page('Security', {
    Passwords: 'A password has at least 17 characters, and is kept in the password manager.',
    'Lost devices': 'Report a lost or stolen laptop or phone to Priya Lindqvist at once.',
  }),
  'it/network.md': page('Network', {
    Wireless: 'Staff use the network Keel. Visitors use the guest Wi-Fi, Lighthouse.',
    VPN: 'The VPN is needed outside the office. Sessions last 12 hours.',
  }),
  'remote-work.md': page('Remote work', {
    'At home': 'You may work from home 3 days a week. We pay 400 euros towards a desk and chair.',
    Abroad: 'With the consent of your manager, you may work abroad for up to 35 days a year.',
  }),
};

export const writer = (files) => (root) => {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
};

export const createProject = writer(PROJECT);
export const createHandbook = writer(HANDBOOK);
