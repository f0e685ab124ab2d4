// JSON as APIs and phpMyAdmin write it: links in arrays, and arrays in wrappers.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { IS_SANITIZED } from '../faults/support.js';
import { run, startSite } from '../support/index.js';
import { importText, linksByCode, refusals } from './helpers.js';

const site = await startSite({ start: false });
after(() => site.stop());

const url = 'https://example.com/';
const json = JSON.stringify;

test('a refusal cites the line of its own link', async () => {
  const rows = (code) =>
    [{ code, url, title: 'a "data":[ } \\' }, { code: 'v1/x', url }, 12, null, 'text']
      .map((row) => `  ${json(row)}`)
      .join(',\n');
  const files = {
    array: `[\n${rows('array')}]`,
    page: `{"meta": {"data": [1]}, "data":\n[${rows('page')}\n], "links": [${json({ url })}]}`,
    nested: `/* pages */ [{"links": []}, {"links": [\n${rows('nested')}]}]`,
  };
  for (const [code, file] of Object.entries(files)) {
    const result = await importText(site, file);
    assert.deepEqual(Object.keys(refusals(result)), ['3', '4', '5', '6'], code);
    assert.match(result.stderr, /1 imported, 0 already here, 4 refused/, code);
    assert.equal((await linksByCode(site))[code].title, 'a "data":[ } \\');
  }
});

test('a link with a list of its own is not taken for a page', async () => {
  assert.match(
    (await importText(site, json({ code: 'own', url, links: [] }))).stderr,
    /1 imported/,
  );
});

test('a damaged or unfinished list is never passed over in silence', async () => {
  const link = (code) => json({ code, url });
  const damaged = `[${link('before')},\n{"url": oops}, ${link('lost')}]\n${link('next')}`;
  const result = await importText(site, damaged);
  assert.match(refusals(result)[2], /malformed.*not read, up to the end of line 2/);
  assert.match(result.stderr, /2 imported/);
  assert.match(refusals(await importText(site, `{"data": [\n${link('cut')},`))[2], /cut short/);
});

test(
  'a file that is one long line takes less memory than its size',
  { skip: IS_SANITIZED && 'sanitizers map terabytes' },
  async () => {
    const link = { code: 'wide', url, notes: 'x'.repeat(20_000) };
    const path = site.writeFile('wide.json', json({ data: Array(2000).fill(link) }));
    const limited = ['-c', 'ulimit -d 32768 && exec "$@"', 'sh', site.tersePath];
    const { stderr } = await run('sh', [...limited, 'import', path, '--owner', 'a', '--dry-run'], {
      env: { TERSE_CONFIG: site.configPath },
    });
    assert.match(stderr, /1 imported, 1999 already here/);
  },
);

test("Shlink's and Dub's APIs keep limits, totals and tags", async () => {
  const shlink = {
    shortCode: 'shlink',
    shortUrl: 'https://s.example/shlink',
    longUrl: url,
    visitsSummary: { total: 7, nonBots: 5, bots: 2 },
    meta: { validSince: null, validUntil: '2999-01-01T00:00:00+00:00', maxVisits: 9 },
  };
  const page = { shortUrls: { data: [shlink], pagination: { totalItems: 3 } } };
  assert.match((await importText(site, json(page))).stderr, /only 1 of 3[^]*Shlink: 1 imported/);
  const dub = { shortLink: 'https://d.example/dub', url, tags: [{ id: 't1', name: 'news' }] };
  await importText(site, json([dub]));

  const links = await linksByCode(site);
  const { clicks, maxClicks, expiresAt } = links.shlink;
  assert.deepEqual([clicks, maxClicks, expiresAt], [7, 9, '2999-01-01T00:00:00Z']);
  assert.deepEqual(links.dub.tags, ['news']);
});

test("phpMyAdmin's dump gives its one table of links", async () => {
  const table = (name, row) =>
    `{"type":"table","name":"${name}","database":"y","data":\n[\n${json(row)}\n]\n}\n`;
  const dump = (...tables) =>
    `[\n{"type":"header","version":"5.2.1"},\n{"type":"database","name":"y"},\n${tables}]\n`;
  const timestamp = '2020-01-02 03:04:05';
  const urls = table('yourls_url', { keyword: 'pma', url, timestamp, ip: '::1', clicks: '4' });
  const log = table('yourls_log', { click_id: '1', shorturl: 'pma', referrer: url });

  assert.match((await importText(site, dump(urls, table('posts', { url })))).stderr, /Export only/);
  const { stderr } = await importText(site, dump(log, urls, table('options', { name: 'a' })));
  assert.equal(stderr, 'From YOURLS: 1 imported, 0 already here, 0 refused.\n');
  const { clicks, createdAt } = (await linksByCode(site)).pma;
  assert.deepEqual([clicks, createdAt], [4, '2020-01-02T03:04:05Z']);
});
