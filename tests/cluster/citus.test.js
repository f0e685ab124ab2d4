// A Citus coordinator with two workers, and a third that joins later.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { before, describe, it } from 'node:test';

import { BUILD, inParallel, ROOT, run, startSite, waitUntil } from '../support/index.js';
import { countedClicks, seededCode, seededUrl, seedLinks } from '../support/seed.js';
import { startCitus, startNode, WITHOUT_CITUS } from './support/citus.js';
import { runEveryJob } from './support/jobs.js';
import { passesSuite } from './support/suite.js';
import { createLinks, keepGoing } from './support/traffic.js';

const TABLES = 'click_batches click_days click_totals links';
// The other fault tests stop, freeze or restore a PostgreSQL of their own.
const SUITES = [
  ...['http', 'api', 'browser', 'edge', 'transfer', 'cli', 'alerts', 'install'],
  ...['faults/kills', 'faults/metrics', 'faults/races'],
];

it('terse init --citus says what a plain database lacks', async () => {
  const site = await startSite({ start: false });
  const { status, stderr } = await site.terse(['init', '--citus'], { check: false });
  assert.equal(status, 1);
  assert.match(stderr, /CREATE EXTENSION citus/);
});

describe('on Citus', { skip: WITHOUT_CITUS }, () => {
  let citus;
  before(async () => {
    citus = await startCitus();
  });

  async function distributedSite(options) {
    return startSite({ database: await citus.newDatabase(), initArgs: ['--citus'], ...options });
  }

  async function forgetCache(site) {
    await site.stop();
    rmSync(site.stateDir, { recursive: true });
    await site.start();
  }

  async function plannedTasks(site, query, values) {
    const text = readFileSync(`${ROOT}/sql/queries/${query}.sql`, 'utf8');
    const plan = await site.sql(`PREPARE query AS ${text} EXPLAIN EXECUTE query (${values})`);
    return [...plan.matchAll(/Task Count: (\d+)/g)].map(([, count]) => Number(count));
  }

  /** How many groups of shards the workers are asked for while `work` runs. */
  async function shardsAskedFor(site, work) {
    const starts = citus.workers.map((worker) => worker.log().length);
    await work();
    const log = citus.workers.map((worker, i) => worker.log().slice(starts[i])).join('');
    // Each host also checks all the time that its cache is of this database, with a SELECT 1.
    const reads = log.replaceAll(/^.*SELECT 1 .*$/gm, '');
    const ids = [...reads.matchAll(/public\.(?:links|click_[a-z]+)_(\d+)/g)].map(([, id]) => id);
    const groups = 'SELECT count(DISTINCT shardminvalue) FROM pg_dist_shard';
    return Number(await site.sql(`${groups} WHERE shardid = ANY ('{${ids}}')`));
  }

  it('a filled database is distributed, and again changes nothing', async () => {
    const site = await distributedSite({ initArgs: [] });
    const links = await createLinks(site, 100);
    const totals = () => inParallel(100, 4, async (i) => (await site.stats(links[i].code)).total);
    for (const job of ['rollup', 'warm']) {
      await inParallel(100, 4, (i) => site.visit(links[i].code));
      await totals();
      await site.terse([job]);
    }
    const exported = (await site.terse(['export'])).stdout;

    await site.terse(['init', '--citus']);
    assert.doesNotMatch((await site.terse(['init', '--citus'])).stderr, /distributed/);
    const groups = await site.sql(`
      SELECT string_agg(table_name::text, ' ' ORDER BY table_name::text) FROM citus_tables
       WHERE distribution_column = 'fold' GROUP BY colocation_id`);
    assert.equal(groups, TABLES);
    assert.equal(await site.sql(`SELECT pg_relation_size('links')`), '0');
    assert.equal((await site.terse(['export'])).stdout, exported);
    assert.deepEqual(await totals(), Array(100).fill(2));
    await site.create('https://example.com/after');
    await forgetCache(site);
    assert.equal((await site.visit(links[0].code)).location, links[0].longUrl);
    await site.stop();
  });

  it("a miss and a link's statistics each go to one shard", async () => {
    const database = await citus.newDatabase();
    for (const worker of citus.workers) {
      await worker.sql(`ALTER DATABASE ${database.name} SET log_statement = 'all'`);
    }
    const site = await startSite({ database, initArgs: ['--citus'] });
    await seedLinks(site, 100);
    const code = seededCode(1);
    const miss = async () => assert.equal((await site.visit(code)).location, seededUrl(1));
    const statistics = async () => assert.equal((await site.stats(code)).total, 1);

    assert.deepEqual(await plannedTasks(site, 'links/of_fold', `'abcd'`), [1]);
    assert.deepEqual(
      await plannedTasks(site, 'stats/tallies', `'abcd', 1, 0, 96, true, true`),
      [1],
    );
    assert.equal(await shardsAskedFor(site, miss), 1);
    await statistics();
    assert.equal(await shardsAskedFor(site, statistics), 1);
    assert.equal(await shardsAskedFor(site, () => site.api('GET', '/v1/urls')), 6);
    await site.stop();
  });

  it('the cron jobs and commands work', async () => {
    const site = await distributedSite({ config: { keep_expired_days: 0 } });
    await runEveryJob(site);
    await site.stop();
  });

  it('links keep opening while a third worker is added and shards move', async (context) => {
    const SEEDED = 20_000;
    const site = await distributedSite();
    const { name } = site.database;
    const asSuperuser = (statement) => citus.coordinator.sql(statement, name);
    await seedLinks(site, SEEDED);
    const third = await startNode();
    await third.createDatabase(name);
    await third.sql('CREATE EXTENSION citus', name);

    // Each visit is of another link, so each is a miss.
    const visitors = keepGoing(
      4,
      async (number, agent) => {
        const reply = await site.visit(seededCode(number + 1), { agent });
        assert.equal(reply.location, seededUrl(number + 1), `${reply.status}`);
      },
      { pause: 10 },
    );
    const creators = keepGoing(1, () => site.create('https://example.com/made'), { pause: 20 });
    const rollups = keepGoing(1, () => site.terse(['rollup']), { pause: 200 });
    const everyone = [visitors, creators, rollups];
    const stopAll = () => Promise.all(everyone.map(({ stop }) => stop()));
    context.after(stopAll);

    await visitors.more(200);
    await asSuperuser(`SELECT citus_add_node('${third.dir}', ${third.port})`);
    await asSuperuser('SELECT citus_rebalance_start()');
    await asSuperuser('SELECT citus_rebalance_wait()');
    await visitors.more(200);
    await stopAll();

    assert.deepEqual(
      everyone.flatMap(({ failures }) => failures),
      [],
    );
    const moved = `SELECT count(*) FROM citus_shards
                    WHERE table_name = 'links'::regclass AND nodeport = ${third.port}`;
    assert.equal(await asSuperuser(moved), '2');
    assert.equal(Number(await site.sql('SELECT count(*) FROM links')), SEEDED + creators.done);
    await waitUntil(async () => (await countedClicks(site)) >= visitors.done);
    assert.equal(await countedClicks(site), visitors.done);
    context.diagnostic(`${visitors.done} misses and ${creators.done} new links meanwhile`);
    await site.stop();
  });

  it("the store's tests pass", async () => {
    const sources = readdirSync(`${ROOT}/tests/store`).filter((name) => name.startsWith('test_'));
    assert.ok(sources.length > 0);
    for (const source of sources) {
      const { connection } = await citus.newDatabase();
      const env = { TERSE_TEST_DATABASE: connection, TERSE_TEST_INIT_ARGS: '--citus' };
      await run(`${BUILD}/tests/store/${source.replace(/\.c$/, '')}`, [], { env });
    }
  });

  it('the other suites pass', (context) =>
    passesSuite(context, SUITES, citus.command, { TERSE_TEST_INIT_ARGS: '--citus' }));
});
