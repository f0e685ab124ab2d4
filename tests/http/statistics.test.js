import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { after, test } from 'node:test';

import { sharedFile, startSite, waitUntil } from '../support/index.js';
import {
  assertRedirect,
  assertStatus,
  DESTINATION,
  PREVIEW_BOT,
  sleepUntil,
  soon,
  statsReach,
} from './expect.js';

const IPHONE =
  'Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 ' +
  '(KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1';
const QUARTER_MS = 15 * 60_000;

const countryDatabase = sharedFile('data/maxmind/GeoLite2-Country-Test.mmdb');
const site = await startSite({
  config: {
    trusted_proxies: ['127.0.0.1'],
    country_header: 'CF-IPCountry',
    country_database: countryDatabase ?? undefined,
    keep_expired_days: 0,
  },
});
after(() => site.stop());

const pairs = (counts) => counts.map(({ name, date, clicks }) => [name ?? date, clicks]);

async function statsAfterVisits(visits) {
  const { code } = await site.create(DESTINATION);
  for (const options of visits) assertRedirect(await site.visit(code, options));
  return statsReach(site, code, visits.length);
}

/** No test can click in the past, so these go into the database as a host would have shipped them. */
async function linkClickedAt(times) {
  const { code } = await site.create(DESTINATION);
  const tally = times
    .map((time) => `${Math.floor(Date.parse(time) / QUARTER_MS)}\tp\t1\n`)
    .join('');
  await site.sql(`INSERT INTO click_batches (fold, link_id, clicks, tally)
    SELECT fold, id, ${times.length}, '${tally}' FROM links WHERE code = '${code}'`);
  return code;
}

async function assertDays(code, expectations) {
  for (const stage of ['shipped', 'rolled up']) {
    if (stage === 'rolled up') await site.terse(['rollup']);
    for (const [zone, days] of Object.entries(expectations)) {
      const dates = Object.keys(days);
      const stats = await site.stats(code, `?tz=${zone}&from=${dates[0]}&to=${dates.at(-1)}`);
      assert.deepEqual(Object.fromEntries(pairs(stats.days)), days, `${zone}, ${stage}`);
      assert.equal(
        stats.total,
        Object.values(days).reduce((sum, clicks) => sum + clicks),
      );
    }
  }
}

test('devices, browsers and referrers’ hosts, largest first', async () => {
  const fromPhone = {
    headers: { 'User-Agent': IPHONE, Referer: 'https://News.example:8443/a?secret' },
  };
  const stats = await statsAfterVisits([
    { headers: { Referer: 'http://blog.example/' } },
    fromPhone,
    fromPhone,
  ]);
  assert.deepEqual(pairs(stats.referrers), [
    ['news.example', 2],
    ['blog.example', 1],
  ]);
  assert.deepEqual(pairs(stats.browsers), [
    ['Safari', 2],
    ['Chrome', 1],
  ]);
  assert.match(pairs(stats.devices).join(' '), /^(mobile|phone),2 desktop,1$/i);
});

test('a bot is in no day and no breakdown', async () => {
  const { code } = await site.create(DESTINATION);
  await site.visit(code, { headers: { ...PREVIEW_BOT, Referer: 'https://chat.example/' } });
  const { days, ...rest } = await statsReach(site, code, 0, 1);
  assert.deepEqual(rest, {
    code,
    total: 0,
    bots: 1,
    countries: [],
    devices: [],
    browsers: [],
    referrers: [],
  });
  assert.ok(days.length > 0 && days.every((day) => day.clicks === 0));
});

test('a link gathers a bounded number of referrers, and loses no click', async () => {
  const visits = Array.from({ length: 300 }, (_, i) => ({
    headers: { Referer: `https://r${i}.example/` },
  }));
  const { referrers } = await statsAfterVisits(visits);
  assert.ok(referrers.length <= 101);
  assert.equal(
    referrers.reduce((sum, { clicks }) => sum + clicks, 0),
    300,
  );
});

test('a country header counts from a trusted proxy only', async () => {
  const stats = await statsAfterVisits([
    { headers: { 'CF-IPCountry': 'NO' } },
    { headers: { 'CF-IPCountry': '<b>' } },
    { headers: { 'CF-IPCountry': 'FR' }, from: '127.0.0.2' },
  ]);
  assert.deepEqual(pairs(stats.countries), [['NO', 1]]);
});

test(
  'an address gives its country, and is then dropped',
  { skip: !countryDatabase && 'no country database' },
  async () => {
    const addresses = [
      '81.2.69.142',
      '81.2.69.142',
      '81.2.69.142',
      '2001:218::1',
      '2001:218::1',
      '89.160.20.112',
    ];
    const stats = await statsAfterVisits(
      addresses.map((address) => ({ headers: { 'X-Forwarded-For': address } })),
    );
    assert.deepEqual(pairs(stats.countries), [
      ['GB', 3],
      ['JP', 2],
      ['SE', 1],
    ]);

    await site.visit(stats.code, { headers: { 'X-Forwarded-For': addresses[0] } });
    // Shipping may take a file away meanwhile, and then all are read again.
    const files = await waitUntil(() =>
      readdirSync(site.stateDir, { recursive: true })
        .map((name) => `${site.stateDir}/${name}`)
        .filter((path) => statSync(path).isFile())
        .map((path) => [path, readFileSync(path)]),
    );
    for (const [file, bytes] of files) {
      assert.ok(
        !bytes.includes(addresses[0]) && !bytes.includes(Buffer.from([81, 2, 69, 142])),
        file,
      );
    }
  },
);

test('a click falls on the day that it is in each zone', async () => {
  const start = Date.now();
  const { code } = await statsAfterVisits([{}]);
  const end = Date.now();
  for (const timeZone of ['UTC', 'Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Asia/Kolkata']) {
    const { days } = await site.stats(code, `?tz=${timeZone}`);
    const clicked = days.filter((day) => day.clicks > 0);
    const possible = [start, end].map((time) =>
      new Date(time).toLocaleDateString('sv', { timeZone }),
    );
    assert.equal(clicked.length, 1);
    assert.ok(possible.includes(clicked[0].date), `${timeZone}: ${clicked[0].date}`);
  }
});

test('days are exact in zones that are off the hour, and empty days are there', async () => {
  const times = [
    '2024-06-01T18:14:59Z',
    '2024-06-01T18:29:59Z',
    '2024-06-01T18:30:00Z',
    '2024-06-04T00:00:00Z',
  ];
  await assertDays(await linkClickedAt(times), {
    UTC: { '2024-06-01': 3, '2024-06-02': 0, '2024-06-03': 0, '2024-06-04': 1 },
    'Asia/Kolkata': { '2024-06-01': 2, '2024-06-02': 1, '2024-06-03': 0 },
    'Asia/Kathmandu': { '2024-06-02': 2 },
  });
});

test('days of 23 and 25 hours are exact', async () => {
  const spring = [
    '2024-03-10T04:59:59Z',
    '2024-03-10T05:00:00Z',
    '2024-03-11T03:59:59Z',
    '2024-03-11T04:00:00Z',
  ];
  await assertDays(await linkClickedAt(spring), {
    'America/New_York': { '2024-03-09': 1, '2024-03-10': 2, '2024-03-11': 1 },
  });
  // Havana's clocks go back at 01:00, so its day begins with a midnight that comes twice.
  const autumn = [
    '2024-11-03T03:59:59Z',
    '2024-11-03T04:00:00Z',
    '2024-11-04T04:59:59Z',
    '2024-11-04T05:00:00Z',
  ];
  const days = { '2024-11-02': 1, '2024-11-03': 2, '2024-11-04': 1 };
  await assertDays(await linkClickedAt(autumn), {
    'America/New_York': days,
    'America/Havana': days,
  });
});

test('a zone’s name is never taken for an abbreviation with a fixed offset', async () => {
  await assertDays(await linkClickedAt(['2024-07-01T22:30:00Z']), {
    CET: { '2024-07-01': 0, '2024-07-02': 1 },
  });
});

test('the zone of the database changes no time and no day', async (context) => {
  const other = await startSite({ start: false });
  context.after(() => other.stop());
  const name = await other.sql('SELECT current_database()');
  await other.sql(`ALTER DATABASE ${name} SET timezone = 'Pacific/Kiritimati';
                   ALTER DATABASE ${name} SET datestyle = 'German'`);
  await other.start();
  const { code } = await other.create({
    longUrl: DESTINATION,
    expiresAt: '2095-03-01T12:00:00+05:30',
  });
  assert.equal((await other.api('GET', `/v1/urls/${code}`)).json.expiresAt, '2095-03-01T06:30:00Z');
  assert.deepEqual(pairs((await other.stats(code, '?from=2024-01-02&to=2024-01-02')).days), [
    ['2024-01-02', 0],
  ]);
});

test('cron removes an expired link with its statistics, and its code stays taken', async () => {
  const fields = { longUrl: `${DESTINATION}/expiring`, customAlias: 'expiring' };
  await site.create(fields);
  await site.visit('expiring');
  await statsReach(site, 'expiring', 1);
  const expiresAt = soon(2000);
  assert.equal((await site.api('PATCH', '/v1/urls/expiring', { expiresAt })).status, 200);
  await sleepUntil(expiresAt);
  await site.terse(['cron']);

  await assertStatus(site, 'expiring', 410);
  assert.equal((await site.api('POST', '/v1/urls', fields)).status, 409);
  const tables = ['links', 'click_batches', 'click_days', 'click_totals'];
  const left = await site.sql(
    tables.map((table) => `SELECT * FROM ${table} WHERE fold = 'expiring';`).join(''),
  );
  assert.equal(left.split('\n').length, 1);
  assert.ok(!left.includes(fields.longUrl));
});
