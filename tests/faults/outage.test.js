// PostgreSQL stops, or freezes, while visitors keep coming.
// Runs alone: it holds replies to 100 ms and 3 s.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { sleep, startPostgres, waitUntil } from '../support/index.js';
import { readMetrics, seededCode } from '../support/seed.js';
import {
  amidVisitors,
  assertAllOpen,
  assertClicks,
  duringOutage,
  healthOf,
  outcomeOf,
  seededSite,
  tally,
  Traffic,
  visitAll,
  waitForHealth,
  warmSite,
} from './support.js';

const postgres = await startPostgres();
const CACHED = 100;
const UNCACHED = 2000;
const DESTINATION = { longUrl: 'https://example.com/' };

/** Misses, unknown codes and creates, in turn. */
function needyTraffic(site) {
  const requests = [
    (i) => site.visit(seededCode(CACHED + 2 + (i % (UNCACHED - 1)))),
    (i) => site.visit(`none${i}`),
    () => site.api('POST', '/v1/urls', DESTINATION),
  ];
  const send = async (i) => {
    const { status, headers } = await requests[i % requests.length](i);
    return 'retry-after' in headers ? status : `${status} without Retry-After`;
  };
  return new Traffic(send, { every: 10 });
}

async function assertRecovers(site) {
  const works = async () =>
    (await healthOf(site)) === 'ok' && (await site.create(DESTINATION)).code;
  await waitUntil(works, { timeout: 5000, what: 'recovery' });
  assert.equal(await outcomeOf(site, CACHED + 1), 'right');
}

for (const [state, leave, comeBack, maxProcs] of [
  ['stopped', 'stop', 'start', 1],
  ['frozen', 'freeze', 'thaw', 1],
  ['frozen', 'freeze', 'thaw', 4],
]) {
  test(`with PostgreSQL ${state}, ${maxProcs} process(es) serve what is cached`, async (context) => {
    const site = await seededSite(context, CACHED + UNCACHED, { postgres, maxProcs });
    await assertAllOpen(site, CACHED);

    const outage = async () => {
      await postgres[leave]();
      const needy = needyTraffic(site);
      try {
        await needy.more(350);
        await waitForHealth(site, 'degraded');
        const { count, outcomes, slowest } = await needy.stop();
        assert.deepEqual(outcomes, { 503: count });
        assert.ok(slowest < 3000, `a 503 took ${slowest} ms`);
      } finally {
        await needy.stop();
        await postgres[comeBack]();
      }
      await assertRecovers(site);
    };
    const { count, p99 } = await amidVisitors(site, outage, CACHED);

    assert.ok(p99 < 100, `p99 was ${p99} ms`);
    await assertClicks(site, CACHED + count + 1, 5000);
    assert.ok(site.log().split('\n').length < 20, `the log is flooded:\n${site.log()}`);
  });
}

test('a crash of PostgreSQL loses no acknowledged link and no click', async (context) => {
  const site = await warmSite(context, CACHED, { postgres });
  const made = [];
  const creates = new Traffic(async (i) => {
    const reply = await site.api('POST', '/v1/urls', { longUrl: `https://example.com/${i}` });
    if (reply.status === 201) made.push(reply.json);
    return reply.status;
  });
  const { count } = await amidVisitors(site, async () => {
    await postgres.crash();
    await postgres.start();
    await waitForHealth(site, 'ok');
  });
  assert.deepEqual(Object.keys((await creates.stop()).outcomes), ['201', '503']);

  const stored = await site.rows('SELECT code, long_url FROM links');
  const destinations = new Map(stored.map((link) => [link.code, link.long_url]));
  for (const { code, longUrl } of made) assert.equal(destinations.get(code), longUrl);
  await assertClicks(site, count);
});

for (const [state, leave, comeBack] of [
  ['down', 'stop', 'start'],
  ['frozen', 'freeze', 'thaw'],
]) {
  test(`lighttpd restarts while PostgreSQL is ${state}`, async (context) => {
    const site = await warmSite(context, CACHED, { postgres });
    await postgres[leave]();
    try {
      await assertAllOpen(site);
      await site.restart();
      await assertAllOpen(site);
      assert.equal((await site.visit('unknown')).status, 503);
      assert.equal(await healthOf(site), 'degraded');
    } finally {
      await postgres[comeBack]();
    }
    await assertClicks(site, 2 * CACHED, 5000);
  });
}

test('a database that is slow for a second at the start fails no request', async (context) => {
  const site = await seededSite(context, 0, { postgres, start: false });
  await postgres.freeze();
  let replying;
  try {
    await site.start();
    replying = site.api('POST', '/v1/urls', DESTINATION);
    await sleep(900);
  } finally {
    await postgres.thaw();
  }
  assert.equal((await replying).status, 201, site.log());
});

test('CGI serves what is cached while PostgreSQL is frozen', async (context) => {
  const site = await warmSite(context, 40, { postgres, server: 'apache-cgi' });
  await postgres.freeze();
  try {
    const [visits, unknown] = await Promise.all([visitAll(site), site.visit('unknown')]);
    assert.deepEqual(visits, { right: 40 });
    assert.equal(unknown.status, 503);
    await assertAllOpen(site);
  } finally {
    await postgres.thaw();
  }
  await waitUntil(() => site.stats(seededCode(1)), { timeout: 5000, what: 'recovery' });
  await assertClicks(site, 80);
});

test('a restart of PostgreSQL between requests fails none', async (context) => {
  const site = await seededSite(context, 50, { postgres });
  await Promise.all(Array.from({ length: 20 }, () => site.create(DESTINATION)));
  await postgres.restart();
  await waitForHealth(site, 'ok', 5000);
  const creates = Array.from({ length: 20 }, () => site.api('POST', '/v1/urls', DESTINATION));
  assert.deepEqual(tally((await Promise.all(creates)).map(({ status }) => status)), { 201: 20 });
  await assertAllOpen(site);
});

test('the metrics show an outage, and the backlog that it leaves', async (context) => {
  const site = await warmSite(context, CACHED, { postgres });
  assert.equal((await readMetrics(site))('terse_database_errors_total'), 0);
  await duringOutage(site, async () => {
    await assertAllOpen(site);
    await waitForHealth(site, 'degraded');
    const metric = await readMetrics(site);
    assert.ok(metric('terse_database_errors_total') > 0);
    assert.ok(metric('terse_spool_backlog_bytes') > CACHED);
    const stranger = await site.request('/-/metrics', { key: 'x'.repeat(40) });
    assert.ok([401, 503].includes(stranger.status), `a wrong key got ${stranger.status}`);
  });
  await waitUntil(async () => (await readMetrics(site))('terse_spool_backlog_bytes') === 0);
  await assertClicks(site, CACHED);
});
