// PgBouncer in transaction mode, with nothing set in terse for it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { ROOT, run, sharedPostgres, startSite } from '../support/index.js';
import { runEveryJob } from './support/jobs.js';
import { startPgbouncer } from './support/proxies.js';
import { NEW_DATABASE, passesSuite } from './support/suite.js';

const postgres = await sharedPostgres();
const command = `${NEW_DATABASE} pooled ${postgres.dir} '${await startPgbouncer(postgres)}'`;

test('the HTTP suite passes', (context) => passesSuite(context, ['http', 'edge'], command));

test('the cron jobs and commands work', async () => {
  const database = (await run('sh', ['-c', command])).stdout.trim();
  const site = await startSite({ database, config: { keep_expired_days: 0 } });
  await runEveryJob(site);
  assert.doesNotMatch(site.log(), /prepared statement/);
});

// terse cannot turn JIT off through a pooler, and compiling takes longer than the poll's interval.
test('the poll of the change log is too cheap for JIT', async () => {
  const site = await startSite({ start: false });
  const poll = readFileSync(`${ROOT}/sql/queries/changes/head.sql`, 'utf8');
  const explain = `EXPLAIN (FORMAT JSON) EXECUTE poll (1, '', 0, '', 0)`;
  const [{ Plan }] = JSON.parse(await site.sql(`PREPARE poll AS ${poll} ${explain}`));
  assert.ok(Plan['Total Cost'] < Number(await site.sql('SHOW jit_above_cost')));
});
