// /-/metrics tells of the whole host, whichever process is asked.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inParallel, waitUntil } from '../support/index.js';
import { readMetrics } from '../support/seed.js';
import { assertAllOpen, seededSite } from './support.js';

for (const [name, options] of Object.entries({
  'four processes': { maxProcs: 4 },
  'a process a request': { server: 'apache-cgi' },
})) {
  test(`the metrics are summed over ${name}`, async (context) => {
    const site = await seededSite(context, 60, options);
    await assertAllOpen(site);
    await assertAllOpen(site);
    await inParallel(10, 5, (i) => site.visit(`none${i}`));
    await inParallel(7, 7, () => site.create('https://example.com/'));
    await site.killBackends('SIGTERM');

    const metric = await waitUntil(() => readMetrics(site));
    assert.equal(metric('terse_requests_total', 'status="302"'), 120);
    assert.equal(metric('terse_requests_total', 'status="404"'), 10);
    assert.equal(metric('terse_requests_total', '/v1/urls', 'status="201"'), 7);
    assert.equal(metric('terse_cache_hits_total'), 60);
    assert.equal(metric('terse_cache_misses_total'), 70);
    assert.ok(metric('terse_database_queries_total') >= 7);
    assert.equal(metric('terse_database_errors_total'), 0);
    assert.equal(metric('terse_clicks_lost_total'), 0);
    assert.equal(metric('terse_request_duration_seconds_count'), 137);
    assert.equal(metric('terse_request_duration_seconds_bucket', 'le="+Inf"'), 137);
    assert.ok(metric('terse_request_duration_seconds_sum') > 0);
  });
}

test('the metrics give the age of the last cron run, to admins alone', async (context) => {
  const site = await seededSite(context, 1);
  const age = async () => (await readMetrics(site))('terse_cron_age_seconds');
  await site.terse(['cron']);
  await site.sql("UPDATE cron_runs SET finished_at = finished_at - interval '1 hour'");
  await waitUntil(async () => Math.abs((await age()) - 3600) < 60);
  await site.terse(['cron']);
  await waitUntil(async () => (await age()) < 60);

  assert.equal((await site.request('/-/metrics')).status, 401);
  assert.equal((await site.request('/-/metrics', { key: await site.addKey('ann') })).status, 403);
  await site.terse(['key', 'revoke', 'admin']);
  assert.equal((await site.api('GET', '/-/metrics')).status, 401);
});
