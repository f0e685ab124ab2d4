// The spool is torn or full, the disk is full, and state_dir cannot be written.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';

import { onExit, startPostgres, temporaryDirectory, waitUntil } from '../support/index.js';
import { countedClicks, readMetrics, seededCode } from '../support/seed.js';
import {
  amidVisitors,
  assertAllOpen,
  assertClicks,
  assertLoggedOnce,
  bytesIn,
  cacheFiles,
  duringOutage,
  outcomeOf,
  seededSite,
  spoolFiles,
  waitForEmptySpool,
  waitForHealth,
  warmSite,
} from './support.js';

const postgres = await startPostgres();

const clicksLost = async (site) => (await readMetrics(site))('terse_clicks_lost_total');

/** Every redirect is either counted or known to be lost. */
async function assertAccountedFor(site, redirects) {
  await waitUntil(async () => {
    assert.equal((await countedClicks(site)) + (await clicksLost(site)), redirects);
    return true;
  });
}

async function assertCountsAgain(site) {
  const { code } = await site.create('https://example.com/');
  await waitUntil(async () => (await site.visit(code)) && (await site.stats(code)).total > 0);
}

test('a torn record in the spool costs none of the clicks around it', async (context) => {
  const site = await warmSite(context, 100, { postgres });
  await duringOutage(site, async () => {
    await waitForHealth(site, 'degraded');
    await assertAllOpen(site);
    const records = Buffer.concat(spoolFiles(site).map((path) => fs.readFileSync(path)));
    fs.appendFileSync(`${site.stateDir}/spool/open`, records.subarray(0, 20));
    await assertAllOpen(site);
  });
  await assertClicks(site, 200);
  await waitForEmptySpool(site);
  await waitUntil(() => /torn|damaged/.test(site.log()));
  assertLoggedOnce(site, /torn|damaged/);
});

test('a full spool keeps to spool_size, and loses clicks but no redirect', async (context) => {
  const SPOOL_SIZE = 65_536;
  const site = await warmSite(context, 3000, { postgres, config: { spool_size: SPOOL_SIZE } });
  await duringOutage(site, async () => {
    await assertAllOpen(site);
    assert.ok(bytesIn(spoolFiles(site)) <= SPOOL_SIZE);
  });
  await assertAccountedFor(site, 3000);
  assert.ok((await clicksLost(site)) > 0 && (await countedClicks(site)) > 500);
  assertLoggedOnce(site, /spool.*full|spool_size/);
  await assertCountsAgain(site);
});

/** A file system of 2 MB, or null where we may not mount one. */
function mountSmallDisk() {
  const path = temporaryDirectory('disk');
  const { status } = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', path]);
  if (status !== 0) return null;
  onExit(() => spawnSync('umount', ['--lazy', path]));
  return path;
}

function fillUp(disk) {
  assert.throws(() => fs.appendFileSync(`${disk}/filler`, Buffer.alloc(4 << 20)), /ENOSPC/);
}

for (const when of ['before the start', 'under load']) {
  test(`the disk fills up ${when}`, async (context) => {
    const disk = mountSmallDisk();
    if (!disk) return context.skip('mounting a small tmpfs is not allowed here');
    const stateDir = `${disk}/state`;
    const config = { state_dir: stateDir };
    const site = await seededSite(context, 1000, { postgres, config, start: false });
    site.stateDir = stateDir;
    if (when === 'before the start') fillUp(disk);
    await site.start();
    const pids = site.backendPids();

    const fill = async () => {
      fillUp(disk);
      await assertAllOpen(site);
      assert.equal((await site.api('DELETE', `/v1/urls/${seededCode(1000)}`)).status, 204);
      assert.equal(await outcomeOf(site, 1000), '410');
      const { code, longUrl } = await site.create('https://example.com/');
      assert.equal((await site.visit(code)).location, longUrl);
    };
    const { count } = await amidVisitors(site, fill, 100);
    await assertAccountedFor(site, count + 1001);
    assert.deepEqual(site.backendPids(), pids);
    const complaints = site.log().match(/^.*No space left.*$/gm);
    assert.ok(complaints?.length <= 2, `once each for the cache and the spool:\n${site.log()}`);

    fs.rmSync(`${disk}/filler`);
    await assertCountsAgain(site);
    await site.terse(['cron']);
    await duringOutage(site, () => assertAllOpen(site, 999));
  });
}

test('without a state_dir that it can write, terse redirects and says why', async (context) => {
  const site = await seededSite(context, 200, { postgres, unprivileged: true, start: false });
  site.writeFile(`${site.stateDir}/placeholder`, '');
  fs.chmodSync(site.stateDir, 0o500);
  await site.start();
  try {
    await amidVisitors(site, () => assertAllOpen(site), 100);
    assert.equal((await site.api('DELETE', `/v1/urls/${seededCode(200)}`)).status, 204);
    assert.equal(await outcomeOf(site, 200), '410');
    assertLoggedOnce(site, /Permission denied/);
  } finally {
    fs.chmodSync(site.stateDir, 0o700);
  }
  await waitUntil(async () => (await outcomeOf(site, 1)) && cacheFiles(site).length > 0);
  await assertCountsAgain(site);
});

test('state_dir stops being writable under load', async (context) => {
  const site = await warmSite(context, 200, { postgres, unprivileged: true });
  const setMode = (mode) =>
    [site.stateDir, `${site.stateDir}/spool`].forEach((folder) => fs.chmodSync(folder, mode));
  const { count } = await amidVisitors(site, async (traffic) => {
    setMode(0o500);
    try {
      await waitUntil(() => /Permission denied/.test(site.log()));
      await traffic.more(500);
    } finally {
      setMode(0o700);
    }
  });
  assertLoggedOnce(site, /Permission denied/);
  await assertAccountedFor(site, count);
  await assertCountsAgain(site);
});
