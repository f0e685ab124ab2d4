// Pictures of every page with made-up data, at two widths, light and dark:
//   node tests/browser/screenshots.js FOLDER
// FOLDER/readme.png is the one kept as docs/screenshot.png.
import { startSite } from '../support/index.js';
import { DESKTOP, launchBrowser, PHONE, Tab } from './browser.js';

const LINKS = [
  ['handbook', 'https://wiki.example.org/people/handbook', 'Staff handbook', 2, { password: 'x' }],
  ['', 'https://example.org/maps/place/51.5072,-0.1276,15z?entry=share', '', 1],
  ['tickets', 'https://tickets.example.com/e/open-day', 'Open day', 9, { expiresAt: '2099-05-01' }],
  ['survey', 'https://forms.example.net/d/1FAIpQLSe', 'Reader survey', 5, { tags: ['letter'] }],
  [
    'spring',
    'https://example.com/catalogue/spring?utm_source=letter',
    'Spring catalogue',
    60,
    { tags: ['campaign', 'letter'] },
  ],
];
const SHARES = {
  'rnews.example.com': 0.34,
  'rsocial.example': 0.22,
  'rmail.example.net': 0.13,
  cGB: 0.41,
  cDE: 0.27,
  cIN: 0.19,
  cBR: 0.135,
  wChrome: 0.52,
  wSafari: 0.33,
  wFirefox: 0.155,
  dmobile: 0.58,
  ddesktop: 0.36,
  dtablet: 0.065,
  b: 0.12,
};
const PAGES = {
  home: '/',
  result: '/?code=spring&title=Options',
  links: '/-/links',
  link: '/-/link?code=spring',
  edit: '/-/edit?code=handbook',
  delete: '/-/delete?code=spring',
  overview: '/-/overview?days=90',
  account: '/-/account',
  reports: '/-/reports',
  blocklist: '/-/blocklist',
  import: '/-/import',
  alerts: '/-/alerts',
  'sign-in': '/-/sign-in',
  preview: '/spring+',
  password: '/handbook',
  unknown: '/nothing',
};

/** A month of clicks that grow and dip at weekends, in the form of core/tally.h. */
function month(size) {
  const today = Math.floor(Date.now() / 86_400_000);
  const days = Array.from({ length: 30 }, (_, i) => {
    const weekend = (today - 29 + i + 5) % 7 < 2 ? 0.55 : 1;
    return Math.round(size * weekend * (1 + i / 14 + Math.sin(i * i) / 4));
  });
  const lines = days.map((clicks, i) => {
    const parts = Object.entries(SHARES).map(([name, share]) => [name, Math.round(clicks * share)]);
    return `${[(today - 29 + i) * 96, 'p', clicks, ...parts.flat()].join('\t')}\n`;
  });
  return `${days.reduce((sum, clicks) => sum + clicks)}, '${lines.join('')}'`;
}

const site = await startSite({ config: { base_url: 'https://go.example' } });
for (const [customAlias, longUrl, title, size, more] of LINKS) {
  const { code } = await site.create({ customAlias, longUrl, title, ...more });
  await site.sql(`
    UPDATE links SET created_at = created_at - interval '30 days' WHERE code = '${code}';
    INSERT INTO click_batches (fold, link_id, clicks, tally)
    SELECT fold, id, ${month(size)} FROM links WHERE code = '${code}' UNION ALL
    SELECT 'OWNER ' || owner_id, -owner_id, ${month(size)} FROM links WHERE code = '${code}'`);
}
await site.request('/-/report', { form: { code: 'survey', reason: 'It asks for my password.' } });
await site.terse(['block', 'add', 'spam.example']);
await site.terse(['cron']);

const [folder] = process.argv.slice(2);
const browser = await launchBrowser();
const extraHTTPHeaders = { Authorization: `Bearer ${site.adminKey}` };
const tab = await Tab.open(browser, site, { extraHTTPHeaders, timezoneId: 'Europe/London' });
for (const [name, path] of Object.entries(PAGES)) {
  await tab.go(path);
  for (const [width, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await tab.page.setViewportSize(viewport);
    for (const colorScheme of ['light', 'dark']) {
      await tab.page.emulateMedia({ colorScheme });
      const file = `${folder}/${name}-${width}-${colorScheme}.png`;
      await tab.page.screenshot({ path: file, fullPage: true });
    }
  }
}

const readme = await Tab.open(browser, site, {
  extraHTTPHeaders,
  viewport: { width: 1040, height: 960 },
});
await readme.go(PAGES.link);
await readme.page.screenshot({ path: `${folder}/readme.png` });
await browser.close();
await site.stop();
