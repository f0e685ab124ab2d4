// The database goes back to a backup, or is swapped for another.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';

import { inParallel, run, startPostgres, waitUntil } from '../support/index.js';
import { seededCode } from '../support/seed.js';
import { assertAllOpen, outcomeOf, tally, visitors, warmSite } from './support.js';

const postgres = await startPostgres();
const LINKS = 50;

/** Each takes a backup, and gives the function that restores it. */
const BACKUPS = {
  async pg_dump(site) {
    const { connection, name } = site.database;
    const { stdout: dump } = await run(`${postgres.bin}/pg_dump`, ['-d', connection]);
    return async () => {
      await postgres.sql(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false;
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}';
        DROP DATABASE ${name}`);
      await postgres.createDatabase(name);
      await site.database.sql(`BEGIN; ${dump} COMMIT;`);
    };
  },

  async 'a copy of the files'() {
    const [data, copy] = [`${postgres.dir}/data`, `${postgres.dir}/copy`];
    await postgres.stop();
    await run('cp', ['-a', data, copy]);
    await postgres.start();
    return async () => {
      await postgres.crash();
      rmSync(data, { recursive: true });
      await run('mv', [copy, data]);
      await postgres.start();
    };
  },
};

/** Batches issue codes much faster than a thousand a second. */
async function createMany(site, thousands) {
  await waitUntil(() => site.create('https://example.com/'));
  const links = Array.from({ length: 1000 }, (_, i) => ({ longUrl: `https://example.com/${i}` }));
  const replies = await inParallel(thousands, 2, () =>
    site.api('POST', '/v1/urls/batch', { links }),
  );
  return replies.flatMap((reply) => reply.json.results.map(({ code }) => code));
}

async function assertNoneReissued(site, lostCodes) {
  const lost = new Set(lostCodes);
  assert.ok(!lost.has(undefined));
  const again = (await createMany(site, 5)).filter((code) => lost.has(code));
  assert.equal(again.length, 0, `codes were issued a second time, such as ${again[0]}`);
}

async function restoreWithoutState(site, restore) {
  await site.stop('SIGKILL');
  rmSync(site.stateDir, { recursive: true });
  await restore();
  await site.start();
}

for (const [kind, backUp] of Object.entries(BACKUPS)) {
  test(`a restore from ${kind} under load, after nothing but creates`, async (context) => {
    const site = await warmSite(context, LINKS, { postgres });
    const restore = await backUp(site);
    const lost = await createMany(site, 5);
    assert.equal((await site.visit(lost[0])).status, 302);

    const traffic = visitors(site);
    await restore();
    await waitUntil(async () => (await site.visit(lost[0])).status === 404, { timeout: 5000 });
    const { outcomes } = await traffic.stop();
    assert.deepEqual([outcomes.wrong, outcomes[404]], [undefined, undefined]);

    const visits = await inParallel(100, 4, (i) => site.visit(lost[i * 50]));
    assert.deepEqual(tally(visits.map(({ status }) => status)), { 404: 100 });
    await assertNoneReissued(site, lost);
    await assertAllOpen(site);
  });

  test(`after a restore from ${kind}, not one answer is the old cache's`, async (context) => {
    const site = await warmSite(context, LINKS, { postgres });
    const restore = await backUp(site);
    const edit = (host, number) =>
      host.api('PATCH', `/v1/urls/${seededCode(number)}`, { longUrl: 'https://lost.example/' });
    await waitUntil(async () => (await edit(site, 1)).status === 200);
    await site.api('DELETE', `/v1/urls/${seededCode(2)}`);
    assert.deepEqual([await outcomeOf(site, 1), await outcomeOf(site, 2)], ['wrong', '410']);
    await site.stop();

    await restore();
    // Another host takes the change log past the number that the old cache has reached.
    const otherHost = await warmSite(context, 0, { sharing: site });
    for (const number of [48, 49, 50]) assert.equal((await edit(otherHost, number)).status, 200);
    await site.start();
    await assertAllOpen(site, 47);
  });

  test(`a restore from ${kind} with a new state_dir issues no code again`, async (context) => {
    const site = await warmSite(context, LINKS, { postgres });
    const restore = await backUp(site);
    const lost = await createMany(site, 10);
    await restoreWithoutState(site, restore);
    await assertNoneReissued(site, lost);
  });
}

test('nor does a restore from copied files soon after one from a dump', async (context) => {
  const site = await warmSite(context, LINKS, { postgres });
  const restoreDump = await BACKUPS.pg_dump(site);
  await restoreDump();
  await waitUntil(() => site.create('https://example.com/'));
  const restore = await BACKUPS['a copy of the files'](site);
  const lost = await createMany(site, 1);
  await restoreWithoutState(site, restore);
  await assertNoneReissued(site, lost);
});

test('a state_dir that meets another database serves nothing of the old one', async (context) => {
  const site = await warmSite(context, LINKS, { postgres });
  const other = await warmSite(context, 0, { postgres });
  await site.create({ longUrl: 'https://old.example/', customAlias: 'shared' });
  await other.create({ longUrl: 'https://new.example/', customAlias: 'shared' });
  await site.visit('shared');

  await site.restart({ database: other.database.connection });
  assert.equal((await site.visit('shared')).location, 'https://new.example/');
  assert.equal(await outcomeOf(site, 1), '404');
});
