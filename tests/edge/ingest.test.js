// terse ingest, on logs written here. tests/cluster/cdn.test.js feeds it a real Varnish's.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { BROWSER, inParallel, startSite } from '../support/index.js';

const site = await startSite({ config: { base_url: 'https://sho.example', edge_max_age: 60 } });
after(() => site.stop());

const newCode = async (fields) =>
  (await site.create({ longUrl: 'https://example.com/', ...fields })).code;
const total = async (code) => (await site.stats(code)).total;
const ingest = (input, options) => site.terse(['ingest', '-'], { input, ...options });

function combinedTime(date) {
  const [, day, month, year, time] = date.toUTCString().split(' ');
  return `${day}/${month}/${year}:${time} +0000`;
}

const NOW = combinedTime(new Date());
const minutesFromNow = (minutes) => combinedTime(new Date(Date.now() + minutes * 60_000));

function line(path, fields = {}) {
  const { from = '203.0.113.9', time = NOW, method = 'GET', host = 'http://sho.example' } = fields;
  const { status = 302, referer = '-', agent = BROWSER, extra = '' } = fields;
  const request = `"${method} ${host}/${path} HTTP/1.1"`;
  return `${from} - - [${time}] ${request} ${status} 0 "${referer}" "${agent}"${extra}\n`;
}

function cloudflareLine(path, fields) {
  const usual = {
    ClientIP: '203.0.113.9',
    ClientRequestHost: 'sho.example',
    ClientRequestMethod: 'GET',
    ClientRequestURI: `/${path}`,
    ClientRequestUserAgent: BROWSER,
    EdgeResponseStatus: 302,
    EdgeStartTimestamp: '2026-03-01T23:59:59Z',
  };
  return `${JSON.stringify({ ...usual, ...fields })}\n`;
}

test('only what the origin left to the edge is counted', async () => {
  const [code, limited] = [
    await newCode({ customAlias: 'Exact' }),
    await newCode({ maxClicks: 9 }),
  ];
  const people = [
    line(code),
    line(code, { host: '' }),
    line(code, { host: 'http://SHO.example:80' }),
  ];
  const bots = [{ method: 'HEAD' }, { agent: '-' }, { agent: 'curl/8' }].map((f) => line(code, f));
  const paths = [
    'exact',
    'Exact?',
    'Exact?a',
    'Exact/',
    '%45xact',
    '%00',
    '%ff',
    '',
    'none',
    limited,
  ];
  const others = [{ status: 410 }, { method: 'POST' }, { host: 'http://other.example' }];
  const log = [people, bots, paths.map((path) => line(path)), others.map((f) => line(code, f))];

  const { stdout, stderr } = await ingest(log.flat().join(''));
  assert.match(stdout, /^clicks: 3, bots: 3, ingested before: 0, left to the origin: 10,/);
  assert.match(stderr, /not below https:\/\/sho.example: 1/);
  const stats = await site.stats(code);
  assert.deepEqual([stats.total, stats.bots, await total(limited)], [3, 3, 0]);
});

test('an imported code is counted under its escaped spelling', async () => {
  const csv = site.writeFile('in.csv', 'code,longUrl\nçay/ø,https://example.com/\n');
  await site.terse(['import', csv, '--owner', 'admin', '--yes']);
  const [{ shortUrl }] = (await site.api('GET', '/v1/urls?limit=1')).json.links;
  assert.match((await ingest(line(new URL(shortUrl).pathname.slice(1)))).stdout, /^clicks: 1,/);
});

test('a click falls on the day of its line', async () => {
  const code = await newCode();
  const times = ['02/Mar/2026:00:30:00 +0100', '01/Mar/2026:19:30:00 -0500'];
  await ingest(times.map((time) => line(code, { time })).join(''));
  const { days } = await site.stats(code, '?from=2026-03-01&to=2026-03-02');
  assert.deepEqual(
    days.map(({ clicks }) => clicks),
    [1, 1],
  );
});

test('a log counts once, however it is fed again', async () => {
  const code = await newCode();
  const log = (count) => line(code).repeat(count);
  const steps = [
    ['at first', log(5), 5],
    ['again', log(5), 5],
    ['saved on Windows', `\ufeff${log(5).replaceAll('\n', ' \r\n\r\n')}`, 5],
    ['grown', log(9), 9],
    ['an older copy', log(7), 9],
    ['with half a line', log(10).slice(0, -30), 9],
    ['with that line all but ended', log(10).slice(0, -1), 10],
    ['grown past a stretch', log(50_003), 50_003],
    ['up to the end of the stretch', log(50_000), 50_003],
    ['grown further', log(100_010), 100_010],
  ];
  for (const [how, input, expected] of steps) {
    assert.equal((await ingest(input)).stderr, '', how);
    assert.equal(await total(code), expected, how);
  }
});

test('a line cut between its extra fields waits for the rest', async () => {
  const code = await newCode();
  const whole = line(code, { extra: ' "cache-control=s-maxage=60" "id=1"' }).repeat(2);
  await ingest(whole.slice(0, -8));
  assert.equal(await total(code), 1);
  await ingest(whole);
  assert.equal(await total(code), 2);
});

test("two edges' logs that begin alike both count", async () => {
  const code = await newCode();
  const files = [4, 3, 6].map((count, edge) =>
    site.writeFile(
      `${edge}.log`,
      line(code) + line(code, { from: `192.0.2.${edge}` }).repeat(count),
    ),
  );
  await site.terse(['ingest', ...files, ...files]);
  assert.equal(await total(code), 16);
});

test('runs that overlap count once', async () => {
  const code = await newCode();
  await inParallel(4, 4, () => ingest(line(code).repeat(20_000)));
  assert.equal(await total(code), 20_000);
});

test('a link is judged as it was when the line was written', async () => {
  const [limitedLater, freedLater] = [await newCode(), await newCode({ maxClicks: 5 })];
  const guardedLater = await newCode();
  await site.api('PATCH', `/v1/urls/${limitedLater}`, { maxClicks: 5 });
  await site.api('PATCH', `/v1/urls/${freedLater}`, { maxClicks: null });
  await site.api('PATCH', `/v1/urls/${guardedLater}`, { password: 'open sesame' });
  const reused = await newCode({ customAlias: 'reused' });
  await site.api('DELETE', `/v1/urls/${reused}`);
  await site.terse(['release', reused]);
  await newCode({ customAlias: reused });

  const codes = [limitedLater, freedLater, reused];
  const earlier = [...codes, guardedLater].map((code) => line(code, { time: minutesFromNow(-1) }));
  const later = codes.map((code) => line(code, { time: minutesFromNow(1) }).repeat(2));
  await ingest([...earlier, ...later].join(''));
  assert.deepEqual(await Promise.all([...codes, guardedLater].map(total)), [1, 2, 2, 1]);
});

test("a deleted link's clicks count for its owner, unless the origin had them", async () => {
  const codes = [await newCode(), await newCode({ maxClicks: 5 })];
  for (const code of codes) await site.api('DELETE', `/v1/urls/${code}`);
  const { stdout } = await ingest(codes.map((code) => line(code)).join(''));
  assert.match(stdout, /^clicks: 1, .* left to the origin: 1,/);
  await site.terse(['rollup']);
});

test("Cloudflare's lines", async () => {
  const code = await newCode();
  const log = [
    { ClientCountry: 'gb', ClientRequestReferer: 'https://news.example/a' },
    { ClientCountry: 'xx', EdgeStartTimestamp: 1772409599 },
    { ClientCountry: 't1', EdgeStartTimestamp: '1772409599999999999' },
    { EdgeStartTimestamp: 1772409599000, CacheCacheStatus: 'hit' },
    { RequestHeaders: { 'sec-purpose': 'prefetch' } },
    { ClientRequestUserAgent: '' },
    { ResponseHeaders: { 'cache-control': 'no-store' } },
    { ClientRequestSource: 'edgeWorkerFetch' },
    { ClientRequestURI: `/${code}?a=1` },
    { ClientRequestHost: 'other.example' },
  ].map((fields) => cloudflareLine(code, fields));
  for (let i = 0; i < 2; i++) await ingest(log.join(''));

  const stats = await site.stats(code, '?from=2026-03-01&to=2026-03-01');
  assert.deepEqual([stats.total, stats.bots], [4, 2]);
  assert.deepEqual(stats.countries, [{ name: 'GB', clicks: 1 }]);
  assert.deepEqual(stats.referrers, [{ name: 'news.example', clicks: 1 }]);
});

test('a bad line is named, and the others count', async () => {
  const code = await newCode();
  const badDate = line(code, { time: '31/Feb/2026:00:00:00 +0000' });
  const log = [line(code), 'nonsense\n', badDate, `${'x'.repeat(1e6)}\n`, '{"a":\n', line(code)];
  const { stderr } = await ingest(log.join(''));
  assert.match(stderr, /:2: .*combined.*\n.*:3: .*time.*\n.*:4: .*long\n.*:5: .*JSON/);
  assert.equal(await total(code), 2);
});

test('what is no log is refused, with the cause', async () => {
  const cases = [
    [gzipSync(line('abcd')), /compressed/],
    [`[\n${cloudflareLine('abcd')}]`, /one JSON array/],
    [cloudflareLine('abcd', { ClientRequestMethod: 'Get' }), /:1: .*method/],
    [line('abcd', { method: 'GET.' }), /:1: .*method/],
    [cloudflareLine('abcd').replace(':302', ':302.0'), /EdgeResponseStatus is not a whole number/],
    ['code,clicks\nabcd,3\n', /No line/],
    [cloudflareLine('abcd', { ClientRequestUserAgent: undefined }), /no ClientRequestUserAgent/],
  ];
  for (const [input, message] of cases) {
    const { status, stderr } = await ingest(input, { check: false });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.match((await ingest('')).stdout, /^clicks: 0,/);
});

test('a missing log is named, and the next one counts', async () => {
  const code = await newCode();
  const current = site.writeFile('current.log', line(code));
  const args = ['ingest', `${current}.1`, current];
  const { status, stderr } = await site.terse(args, { check: false });
  assert.equal(status, 1);
  assert.match(stderr, /current.log.1: No such file/);
  assert.equal(await total(code), 1);
});

test('without edge_max_age the origin has counted everything', async () => {
  const code = await newCode();
  site.configure({ edge_max_age: 0 });
  const { status, stderr } = await ingest(line(code), { check: false });
  assert.equal(status, 1);
  assert.match(stderr, /edge_max_age is 0/);
  assert.equal(await total(code), 0);
});
