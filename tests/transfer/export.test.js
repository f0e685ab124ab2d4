// Out of one install and into another, by command and on the pages.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { startSite, waitUntil } from '../support/index.js';
import { exported, importText, parseLines, refusals, sample } from './helpers.js';

const site = await startSite({ config: { create_limit: 0 } });
after(() => site.stop());

async function emptySite() {
  const empty = await startSite({ init: false, start: false });
  after(() => empty.stop());
  await empty.terse(['init', ...(process.env.TERSE_TEST_INIT_ARGS?.split(' ') ?? [])]);
  return empty;
}

const TITLES = ['=1+1', "'=quoted", '+1', '-2', '@home', "'tis", 'a "b", c; d', 'e\u0301', 'NULL'];
const key = await site.addKey('ann', '--yourls-signature', '0123456789');
const longUrl = 'https://example.com/map?at=12.5,48.1';
const titled = [];
for (const title of TITLES) titled.push(await site.create({ longUrl, title, tags: ['=t', 'a|b'] }));
const popular = await site.create({ longUrl, customAlias: 'Popular-One' }, { key });
await site.create({
  longUrl,
  customAlias: 'locked',
  password: 'sesame street',
  forwardQuery: true,
});
await site.create({ longUrl, customAlias: 'once', maxClicks: 1 });
await site.create({
  longUrl,
  customAlias: 'later',
  startsAt: '2998-01-01',
  expiresAt: '2999-01-01',
});
await site.create({ longUrl, customAlias: 'deleted' });
await site.create({ longUrl: 'https://bad.example/', customAlias: 'stopped' });
await site.api('DELETE', '/v1/urls/deleted');
await site.terse(['block', 'add', 'bad.example']);
await site.visit('once', { method: 'POST', form: {} });
await importText(site, sample('yourls.csv'), '--owner', 'ann');
// Spellings that only one order of arrival allows.
await importText(
  site,
  `url,code\nexample.com/,${titled[0].code.toLowerCase()}\nexample.com/,-dash.`,
  '--owner',
  'ann',
);

// Some clicks are rolled up, and some only shipped.
await site.visit(popular.code, { headers: { referer: 'https://news.example/' } });
await site.visit(popular.code, { method: 'HEAD' });
await waitUntil(async () => (await site.stats(popular.code)).bots === 1);
await site.terse(['rollup']);
await site.visit(popular.code);
await waitUntil(async () => (await site.stats(popular.code)).total === 2);

test('JSON Lines carries everything, and comes back byte for byte', async () => {
  const first = await exported(site, '--format', 'jsonl');
  const copy = await emptySite();
  await copy.terse(['import', '-'], { input: first });
  assert.equal(await exported(copy, '--format', 'jsonl'), first);
  await copy.terse(['rollup']);
  assert.match((await importText(copy, first)).stderr, / 0 imported.* 0 refused/);
  assert.equal(await exported(copy, '--format', 'jsonl'), first);

  await copy.start();
  assert.deepEqual(await copy.stats(popular.code, '', { key }), await site.stats(popular.code));
  assert.equal(
    (await copy.request('/yourls-api.php?action=version&signature=0123456789')).status,
    200,
  );
  for (const code of ['deleted', 'stopped', 'once'])
    assert.equal((await copy.visit(code)).status, 410, code);
  const opened = await copy.visit('locked', {
    method: 'POST',
    form: { password: 'sesame street' },
  });
  assert.equal(opened.location, longUrl);
  assert.equal((await copy.terse(['block', 'list'])).stdout, 'bad.example\n');
  assert.ok(parseLines(first).some((line) => line.type === 'clicks' && line.owner === 'ann'));
});

test('CSV keeps formulas as text and protections in force, and comes back byte for byte', async () => {
  const first = await exported(site);
  assert.doesNotMatch(first, /(^|,)"?[=+@-]/m);
  const copy = await emptySite();
  assert.deepEqual(refusals(await importText(copy, first, '--owner', 'all')), {});
  assert.equal(await exported(copy), first);

  await copy.start();
  copy.adminKey = await copy.addKey('all');
  for (const link of titled) {
    const { json } = await copy.api('GET', `/v1/urls/${link.code}`);
    assert.deepEqual({ ...json, shortUrl: link.shortUrl }, link);
  }
  for (const code of ['stopped', 'once', 'locked', 'later'])
    assert.equal((await copy.visit(code)).location, undefined, code);
  assert.equal((await copy.stats(popular.code)).total, 2);
});

test('a link stays with its clicks and its other spellings across batches', async () => {
  const createdAt = '2024-01-01T00:00:00Z';
  const lines = Array.from({ length: 1500 }, (_, i) => [
    { type: 'link', code: `K${i}`, kind: 'imported', owner: 'a', longUrl, createdAt },
    { type: 'clicks', code: `K${i}`, day: '2024-01-01', quarters: [{ at: createdAt, people: 2 }] },
    { type: 'link', code: `k${i}`, kind: 'imported', owner: 'b', longUrl, createdAt },
  ]).flat();
  const copy = await emptySite();
  const result = await importText(copy, lines.map((line) => JSON.stringify(line)).join('\n'));
  assert.match(result.stderr, /3000 imported, 0 already here, 0 refused/);
  assert.equal(await copy.sql('SELECT sum(clicks) FROM click_batches'), '3000');
});

test('damaged lines are reported one by one, and a new admin needs a yes', async () => {
  const at = '2024-01-01T00:00:00Z';
  const link = (code, more) =>
    JSON.stringify({ type: 'link', code, kind: 'imported', longUrl, ...more });
  const clicks = (code, quarter) =>
    JSON.stringify({ type: 'clicks', code, day: '2024-01-01', quarters: [{ at, ...quarter }] });
  const file = [
    '{"type":"terse","version":1}',
    link('cut').slice(0, -1),
    link('whole'),
    clicks('whole', { people: -1 }),
    clicks('whole', { referrers: { 'a\tb': 1 } }),
    clicks('whole', { at: '2024-01-02T00:00:00Z', people: 1 }),
    clicks('docs', { people: 1 }),
    link('hashed', { passwordHash: 'plain' }),
    link('greedy', { passwordHash: '$argon2id$v=19$m=4194304,t=2,p=1$c2FsdHNhbHQ$aGFzaA' }),
    link('endless', { passwordHash: '$argon2id$v=19$m=19456,t=99999,p=1$c2FsdHNhbHQ$aGFzaA' }),
    link('short', { kind: 'generated' }),
    JSON.stringify({
      type: 'owner',
      name: 'eve',
      admin: true,
      keyHash: 'ab'.repeat(32),
      createdAt: at,
    }),
  ].join('\n');
  assert.match((await importText(site, file)).stderr, /admins.*eve[^]*--yes/);
  const result = await importText(site, file, '--yes');
  assert.deepEqual(Object.keys(refusals(result)), ['2', '4', '5', '6', '7', '8', '9', '10', '11']);
  assert.equal((await site.stats('whole')).total, 0);
});

function upload(content, fields = {}, options = {}) {
  const part = (name, value, more = '') =>
    `--cut\r\nContent-Disposition: form-data; name="${name}"${more}\r\n\r\n${value}\r\n`;
  const parts = Object.entries(fields).map(([name, value]) => part(name, value));
  return site.request('/-/import', {
    method: 'POST',
    key: site.adminKey,
    body: `${part('file', content, '; filename="links.csv"')}${parts.join('')}--cut--\r\n`,
    ...options,
    headers: { 'content-type': 'multipart/form-data; boundary=cut', ...options.headers },
  });
}

test('admins upload a file on the pages', async () => {
  const file = 'url,code\nexample.com/up,uploaded\n<b>,<i>\nexample.com/codeless,';
  assert.equal((await upload(file, {}, { key })).status, 403);
  assert.match((await upload(file, { dryRun: 'on' })).text, /2 imported.*dry run/);
  assert.equal((await site.visit('uploaded')).status, 404);

  const { text } = await upload(file, { owner: 'ann' });
  assert.match(text, /2 imported, 0 already here, 1 refused[^]*&lt;i&gt;[^]*example.com\/codeless/);
  assert.doesNotMatch(text, /<[bi]>/);
  assert.equal((await site.api('GET', '/v1/urls/uploaded', undefined, { key })).status, 200);

  assert.match((await upload(sample('shlink.csv'))).text, /password[^]*name="yes"/);
  assert.equal((await site.visit('privet')).status, 404);
  await upload(sample('shlink.csv'), { yes: 'on' });
  assert.equal((await site.visit('privet')).status, 302);
  assert.equal((await upload('a,b\n1,2')).status, 400);
});

test('an owner downloads their own links, and nothing else', async () => {
  const rows = Array.from({ length: 1500 }, (_, i) => `example.com/${i},bulk-${i}`);
  await importText(site, `url,code\n${rows.join('\n')}`, '--owner', 'ann');
  assert.equal((await site.request('/-/export')).status, 401);
  for (const format of ['csv', 'jsonl']) {
    const reply = await site.request(`/-/export?format=${format}`, { key });
    assert.match(reply.headers['content-disposition'], new RegExp(`attachment.*\\.${format}`));
    assert.equal(reply.headers['x-content-type-options'], 'nosniff');
    assert.equal(reply.text, await exported(site, '--format', format, '--owner', 'ann'));
    assert.match(reply.text, /bulk-1499[^]*Popular-One/);
    assert.doesNotMatch(reply.text, /locked|keyHash|bad\.example/);
  }
});
