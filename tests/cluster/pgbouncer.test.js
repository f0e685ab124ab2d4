// PgBouncer in transaction mode, with nothing set in terse for it.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { run, sharedPostgres, startSite } from '../support/index.js';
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
