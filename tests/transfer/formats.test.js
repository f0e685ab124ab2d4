// Each source's export, and the ways in which people and spreadsheets save a table.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { startSite } from '../support/index.js';
import { exported, importText, linksByCode, refusals, sample } from './helpers.js';

const site = await startSite();
after(() => site.stop());

for (const [file, links] of Object.entries(JSON.parse(sample('expected.json')))) {
  test(`${file} keeps its codes, titles, times and clicks`, async () => {
    const path = site.writeFile(file, sample(file));
    await site.terse(['import', path, '--owner', 'admin', '--yes']);
    for (const { code, longUrl, title, clicks, createdAt } of links) {
      const link = (await site.api('GET', `/v1/urls/${code}`)).json;
      assert.deepEqual([link.code, link.title, link.clicks], [code, title, clicks]);
      if (createdAt) assert.equal(link.createdAt.replace(/\.\d+/, ''), createdAt);
      assert.equal((await site.visit(code, { method: 'HEAD' })).location, longUrl);
    }
  });
}

test("tags come in, a total invents no days, and Bitly's first code opens too", async () => {
  const links = await linksByCode(site);
  assert.deepEqual(links.privet.tags, ['i18n', 'ru', 'welcome']);
  const stats = await site.stats('docs');
  assert.equal(stats.total, 57);
  assert.ok(stats.days.every((day) => day.clicks === 0));
  assert.deepEqual([links['4aQ9rTe'].longUrl, links['4aQ9rTe'].clicks], [links.b.longUrl, 0]);
});

test('a format that cannot show protections waits for a yes', async () => {
  const file =
    'Short link,Destination URL,Tags\nhttps://d.example/dub/%C3%A9,example.com/d,"\'=a, b"';
  const unasked = await importText(site, file);
  assert.equal(unasked.status, 1);
  assert.match(unasked.stderr, /Dub.*password[^]*--yes/);
  assert.equal((await site.visit('dub/é')).status, 404);
  assert.equal((await importText(site, file, '--yes')).status, 0);
  assert.equal((await site.visit('dub/é')).location, 'https://example.com/d');
  assert.deepEqual((await linksByCode(site))['dub/é'].tags, ['=a', 'b']);
});

test("Kutt's pages join up, and its protected links stay closed", async () => {
  const password = 'сезам откройся'.repeat(14); // 196 characters, 378 bytes
  const item = (address, more) => ({ address, target: 'https://example.com/k', ...more });
  const pages = [
    { data: [item('kutt-open', { password: false }), item('kutt-locked', { password: true })] },
    {
      data: [
        item('kutt-ban', { banned: true }),
        item('kutt-old', { expire_in: '2020-01-01 10:00:00' }),
      ],
    },
    { data: [item('kutt-told', { password })] },
  ];
  const result = await importText(site, pages.map((page) => JSON.stringify(page)).join(''));
  assert.equal(result.status, 1);
  assert.match(result.stderr, /\(kutt-locked\): refused: .*password/);
  const statuses = { open: 302, locked: 404, ban: 410, old: 410 };
  for (const [name, status] of Object.entries(statuses))
    assert.equal((await site.visit(`kutt-${name}`)).status, status, name);
  assert.equal((await site.visit('kutt-told')).location, undefined);
  const opened = await site.visit('kutt-told', {
    method: 'POST',
    form: { password },
  });
  assert.equal(opened.location, 'https://example.com/k');
});

test('columns that mean nothing are named, and a list of redirects keeps its codes', async () => {
  const result = await importText(site, 'url,code,Passwort\nexample.com/,unknown,x');
  assert.match(result.stderr, /line 1: note: .*ignored: Passwort/);
  await importText(site, 'source,target\n/moved/,example.com/moved');
  assert.equal((await site.visit('moved')).location, 'https://example.com/moved');
});

test("a spreadsheet's limits and states are carried over", async () => {
  const result = await importText(
    site,
    `url,code,clicks,max clicks,status,expires
example.com/1,limit-left,2,3,,
example.com/2,limit-spent,3,3,,
example.com/3,state-off,,,Disabled,
example.com/4,ends-later,,,,2999-01-31
example.com/5,ends-at-zero,,,,1970-01-01T00:00:00Z`,
  );
  assert.equal(result.status, 0, result.stderr);
  await importText(site, 'url,code,is_active\nexample.com/6,not-active,false');
  const links = await linksByCode(site);
  assert.deepEqual([links['limit-left'].maxClicks, links['limit-left'].usedClicks], [3, 2]);
  assert.equal(links['ends-later'].expiresAt, '2999-01-31T23:59:59Z');
  for (const code of ['limit-spent', 'state-off', 'ends-at-zero', 'not-active'])
    assert.equal((await site.visit(code)).status, 410, code);
});

const TABLE = [
  ['url', 'code', 'title', 'created', 'clicks'],
  ['https://example.com/map?at=12.5,48.1', 'FORM', 'Café; "b", c', '2024-01-31 09:30:00', '1234'],
];
const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;
const save = (rows, separator = ',') =>
  rows.map((r) => r.map(quote).join(separator) + '\n').join('');
const FORMS = {
  semicolons: [save(TABLE, ';')],
  tabs: [save(TABLE, '\t')],
  bom: [`\uFEFF${save(TABLE)}`],
  crlf: [save(TABLE).replaceAll('\n', '\r\n')],
  cr: [save(TABLE).replaceAll('\n', '\r')],
  reversed: [save(TABLE.map((row) => [...row].reverse()))],
  capitals: [save([TABLE[0].map((name) => ` ${name.toUpperCase()} `), TABLE[1]])],
  titled: [`sep=,\nLink\nURL,https://example.org/\n\n${save(TABLE)},,,,\n  \n${save([TABLE[0]])}`],
  fenced: ['```csv\n' + save(TABLE) + '```'],
  decomposed: [save(TABLE).normalize('NFD')],
  'line-break': [save(TABLE).replace('; ', ';\r\n')],
  latin1: [save(TABLE), 'latin1', '--encoding', 'windows-1252'],
  utf16: [`\uFEFF${save(TABLE, '\t')}`, 'utf16le', '--encoding', 'UTF-16'],
};

test('a table reads the same however it is saved', async () => {
  for (const [form, [text, encoding, ...args]] of Object.entries(FORMS)) {
    const bytes = Buffer.from(text.replace('FORM', form), encoding);
    const result = await importText(site, bytes, ...args);
    assert.match(result.stderr, /1 imported, 0 already here, 0 refused/, form);
  }
  const links = await linksByCode(site);
  for (const form of Object.keys(FORMS)) {
    const { longUrl, title, createdAt, clicks } = links[form];
    const wanted = [TABLE[1][0], TABLE[1][2], '2024-01-31T09:30:00Z', 1234];
    assert.deepEqual([longUrl, title, createdAt, clicks], wanted, form);
  }
});

test('dates and numbers are read in other spellings', async () => {
  const dates = [
    '31/01/2024 21:30',
    '31.01.2024 21:30:00',
    '2024/01/31 9:30 PM',
    '31 Jan 2024 21:30',
    'January 31, 2024, 9:30 pm',
    'Wed, 31 Jan 2024 22:30:00 +0100',
    '45322.8958333',
    '1706736600',
    '2024-01-31 21:30:00 UTC',
    '31/1/24 21:30',
    'January 31, 2024 at 9:30\u202fPM',
  ];
  const numbers = [
    '1,234,000',
    '1.234.000',
    '1\u00a0234\u00a0000',
    "1'234'000",
    '1234000.0',
    '1.234E+06',
    '１２３４０００',
    '1,234,000.00',
    '1.234.000,00',
    ' 1234000 ',
    '1234000,0',
  ];
  const rows = dates.map((date, i) => ['example.com', `spelled-${i}`, '', date, numbers[i]]);
  assert.deepEqual(refusals(await importText(site, save([TABLE[0], ...rows]))), {});
  const links = await linksByCode(site);
  for (const [, code, , date, number] of rows) {
    assert.equal(links[code].createdAt, '2024-01-31T21:30:00Z', date);
    assert.equal(links[code].clicks, 1234000, number);
  }
});

test('a year of two digits ends no link early', async () => {
  const expiries = { slashes: '12/31/99', dots: '31.12.99', named: '31-Dec-99', bare: '20991231' };
  const rows = Object.entries(expiries).map(([name, date]) => ['example.com', `yy-${name}`, date]);
  await importText(site, save([['url', 'code', 'expires'], ...rows]));
  const links = await linksByCode(site);
  for (const [, code] of rows) assert.equal(links[code].expiresAt, '2099-12-31T23:59:59Z', code);
});

test('a code that a spreadsheet spoiled is refused, and one kept as text comes in', async () => {
  const codes = ['1.23457E+11', '1,2E+05', '#NAME?', '="007"', '12E3'];
  const result = await importText(
    site,
    save([['url', 'code'], ...codes.map((c) => ['a.example', c])]),
  );
  assert.deepEqual(Object.keys(refusals(result)), ['2', '3', '4']);
  assert.match(refusals(result)[2], /spreadsheet has spoiled/);
  for (const code of ['007', '12E3']) assert.equal((await site.visit(code)).status, 302, code);
});

test("in a database client's tabs, a quote that starts a title is text", async () => {
  const titles = ['"Quoted" at the start', '"Never closed', 'Monitor, 27"'];
  const rows = titles.map((title, i) => `raw${i}\thttps://example.com/\t${title}\tNULL\t::1\t3\n`);
  await importText(site, `keyword\turl\ttitle\ttimestamp\tip\tclicks\n${rows.join('')}`);
  await importText(site, 'url\tcode\ttitle\nexample.com\traw-saved\t"Two\nlines"');
  const links = await linksByCode(site);
  titles.forEach((title, i) => assert.equal(links[`raw${i}`].title, title));
  assert.equal(links['raw-saved'].title, 'Two lines');
});

test('a file with only some pages of an API says so', async () => {
  const page = (total) =>
    JSON.stringify({ total, data: [{ address: 'one-page', target: 'https://example.com/' }] });
  assert.match((await importText(site, page(120))).stderr, /only 1 of 120 links/);
  assert.doesNotMatch((await importText(site, page(1))).stderr, /note/);
});

test("terse's JSON Lines may be wrapped in an array", async () => {
  const link = { type: 'link', code: 'wrapped', kind: 'alias', longUrl: 'https://example.com/w' };
  await importText(site, JSON.stringify([{ type: 'terse', version: 1 }, link], null, 2));
  assert.equal((await site.visit('wrapped')).location, link.longUrl);
});

test('an ambiguous date is never guessed', async () => {
  const file = (code, ...others) =>
    [
      'url,code,date',
      `example.com,${code},01/02/2024`,
      ...others.map((d, i) => `example.com,${code}${i},${d}`),
    ].join('\n');
  assert.match(
    refusals(await importText(site, file('alone')))[2],
    /01\/02\/2024.*ambiguous.*--dates/,
  );
  assert.match(
    refusals(await importText(site, file('mixed', '13/01/2024', '01/13/2024')))[2],
    /ambiguous/,
  );
  await importText(site, file('told'), '--dates', 'month-first');
  await importText(site, file('shown', '13/01/2024'));
  const { alone, told, shown } = await linksByCode(site);
  assert.deepEqual(
    [alone, told.createdAt, shown.createdAt],
    [undefined, '2024-01-02T00:00:00Z', '2024-02-01T00:00:00Z'],
  );
});

test('bad rows are listed with line and cause, and the rest come in', async () => {
  const rows = [
    ['https://example.com/map?at=12.5,48.1,town-map,,', /too many fields/],
    ['javascript:alert(1),bad-scheme', /http/],
    [',no-url', /no destination/],
    ['example.com,v1/urls', /route/],
    ['example.com,bad-count,n/a', /click count "n\/a"/],
    ['example.com,half-count,1.5', /whole number/],
    ['example.com,odd-count,1.000', /ambiguous/],
    ['example.com,bad-date,,2023-02-29', /not a date/],
    ['example.com,year-first,,24/01/98', /2098-01-24, which is still to come/],
    ['example.com,"left-open', /quote/],
    ['"example.com/good","after-open"'],
    ['example.com/other,after-open', /another destination/],
    [`${site.baseUrl}/docs,loop`, /short link/],
  ];
  const result = await importText(
    site,
    `url,code,clicks,date\n${rows.map(([row]) => row).join('\n')}`,
  );
  assert.equal(result.status, 1);
  assert.match(result.stderr, /1 imported, 0 already here, 12 refused/);
  rows.forEach(([, cause], i) => cause && assert.match(refusals(result)[i + 2], cause));
  assert.equal((await site.visit('after-open')).location, 'https://example.com/good');
});

test('a file that cannot be read changes nothing, and the error says why', async () => {
  const before = await exported(site);
  const files = [
    ['', /empty/],
    ['a,b\n1,2\n', /destination column/],
    ['url,long url\na.example,b.example\n', /"url" and "long url"/],
    [
      Buffer.from('url,title\nexample.com/a,fine\nexample.com/b,Café\n', 'latin1'),
      /Line 3.*--encoding/,
    ],
    ['{"data": [{"address": "cut", "target": "https://exa', /JSON/],
    ['{"type":"terse","version":2}', /version/],
  ];
  for (const [file, cause] of files) {
    const result = await importText(site, file);
    assert.equal(result.status, 1);
    assert.match(result.stderr, cause);
  }
  assert.equal(
    (await site.terse(['import', '-'], { input: 'url\na.example', check: false })).status,
    2,
  );
  assert.equal(await exported(site), before);
});

test('a YOURLS dump needs no header, and a long title does not cost the link', async () => {
  const row = (code, title) =>
    `${code},https://example.com/,${title},2020-01-01 00:00:00,192.0.2.1,5\n`;
  const result = await importText(site, row('bare', '\\N') + row('wordy', 'é'.repeat(600)));
  assert.equal(result.status, 0);
  assert.match(result.stderr, /line 2 \(wordy\): note: The title was cut/);
  const { bare, wordy } = await linksByCode(site);
  assert.deepEqual([bare.title, bare.clicks, wordy.title], [null, 5, 'é'.repeat(500)]);
});

test('an escaped character beyond U+FFFF comes in as itself', async () => {
  const title = String.raw`\ud876\udc00 \ud83d\ude00 \\ud876`;
  const file = `{"address": "escaped", "target": "https://example.com/", "description": "${title}"}`;
  assert.equal((await importText(site, file)).status, 0);
  assert.equal((await linksByCode(site)).escaped.title, JSON.parse(`"${title}"`));
});
